#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "bench/input/array_header.h"

namespace ulpgate {

struct ZipEntry {
  std::string file_name{};
  std::uint64_t flags = 0;
  std::uint64_t method = 0;
  std::uint64_t crc = 0;
  std::uint64_t packed_size = 0;
};

// Where one array is in a file.
struct Member {
  // The only array of a .npy file has none.
  std::optional<std::string> name{};
  std::uint64_t offset = 0;
  // Once it is unpacked.
  std::uint64_t size = 0;
  // Without one, the member starts with a .npy header.
  std::optional<ArrayHeader> header{};
  std::optional<ZipEntry> zip{};
};

}  // namespace ulpgate
