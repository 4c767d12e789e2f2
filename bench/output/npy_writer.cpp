#include "bench/output/npy_writer.h"

#include <fmt/format.h>

#include "bench/output/output_file.h"

namespace ulpgate {

void write_npy(const std::string& path, ArrayView values) {
  using namespace std::string_literals;
  // Version 1, and a dictionary of 0x76 bytes, so that the data starts at byte 128.
  const std::string start = "\x93NUMPY\x01\x00\x76\x00"s;
  const std::string dictionary =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}",
                  info_of(values.dtype()).npy, values.size());
  OutputFile file(path);
  file.truncate(0);
  file.append(start + fmt::format("{:<117}\n", dictionary));
  file.append({reinterpret_cast<const char*>(values.bytes().data()), values.bytes().size()});
}

}  // namespace ulpgate
