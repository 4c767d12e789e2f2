// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace ulpgate {

struct NpyHeader {
  // As NumPy spells it, such as <f4.
  std::string descr{};
  // f, i, u or V
  char kind = 0;
  std::size_t width = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape{};
  std::uint64_t n = 1;
};

// Leaves `in` at the first element. Throws a UsageError that does not name the file.
NpyHeader read_npy_header(std::istream& in);

}  // namespace ulpgate
