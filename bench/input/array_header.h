// What a file says of an array's elements, in whichever format it says it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ulpgate/types.h"

namespace ulpgate {

struct ArrayHeader {
  // As the file spells it, such as <f4 or BF16.
  std::string descr{};
  // Why the elements cannot be read, if so. It is not thrown, since a glob passes over such arrays.
  std::string unreadable{};
  // f, c, i, u or V
  char kind = 0;
  std::size_t width = 0;
  // Where the file names a float type that NumPy lacks.
  std::optional<Dtype> named_type{};
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape{};
  std::uint64_t n = 1;

  // Also sets `n`. Throws a UsageError for a shape past the limits.
  void set_shape(std::vector<std::uint64_t> extents);
  [[nodiscard]] std::uint64_t bytes() const { return n * width; }
};

}  // namespace ulpgate
