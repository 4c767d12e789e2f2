// What the readers of binary formats share.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

namespace ulpgate {

inline std::string read_up_to(std::istream& in, std::size_t count) {
  std::string bytes(count, '\0');
  in.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(in.gcount()));
  return bytes;
}

inline std::string read_at(std::istream& in, std::uint64_t offset, std::size_t most) {
  in.clear();
  return read_up_to(in.seekg(static_cast<std::streamoff>(offset)), most);
}

inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) {
    value = value << 8 | static_cast<unsigned char>(bytes[i]);
  }
  return value;
}

}  // namespace ulpgate
