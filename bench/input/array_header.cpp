#include "bench/input/array_header.h"

#include <fmt/ranges.h>

#include "core/problem.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {

void ArrayHeader::set_shape(std::vector<std::uint64_t> extents) {
  // As in NumPy.
  constexpr std::size_t kMostAxes = 64;
  if (extents.size() > kMostAxes) {
    throw UsageError("its shape has {} axes; the limit is {}", with_commas(extents.size()),
                     kMostAxes);
  }
  // Without the zeros, so that not even an empty array has a product of extents that overflows.
  __uint128_t product = 1;
  for (const std::uint64_t extent : extents) {
    product *= std::max<std::uint64_t>(extent, 1);
    if (product > kMaxElements) {
      throw UsageError("its shape ({}) is past the limit of {}", fmt::join(extents, ", "),
                       counted(kMaxElements, "element"));
    }
  }
  n = contains(extents, 0U) ? 0 : static_cast<std::uint64_t>(product);
  shape = std::move(extents);
}

}  // namespace ulpgate
