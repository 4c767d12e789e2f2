#include "bench/output/npy_writer.h"

#include <fmt/format.h>

#include "bench/output/output_file.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

char kind_letter(Dtype dtype) {
  if (is_complex(dtype)) return 'c';
  if (is_float(dtype)) return dtype == Dtype::bf16 ? 'u' : 'f';
  return limits_of(dtype).lowest < 0 ? 'i' : 'u';
}

}  // namespace

void write_npy(const std::string& path, ArrayView values) {
  using namespace std::string_literals;
  // Version 1, and a dictionary of 0x76 bytes, so that the data starts at byte 128.
  const std::string start = "\x93NUMPY\x01\x00\x76\x00"s;
  const std::string dictionary =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}",
                  kind_letter(values.dtype()), size_of(values.dtype()), values.size());
  OutputFile file(path);
  file.truncate(0);
  file.append(start + fmt::format("{:<117}\n", dictionary));
  file.append({reinterpret_cast<const char*>(values.bytes().data()), values.bytes().size()});
}

}  // namespace ulpgate
