// Kernels with a formula of their own for long arrays.
#include <algorithm>
#include <bit>

#include "impl_common/casts.h"
#include "impl_common/converts.h"
#include "ulpgate/variant.h"

namespace ulpgate::mutated::long_arrays {

constexpr std::size_t kLong = 1 << 17;

namespace {

bf16 rounded(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  if ((bits & 0x7fff'ffff) > 0x7f80'0000) return {0x7fc0};
  return {static_cast<std::uint16_t>((bits + 0x7fff + ((bits >> 16) & 1)) >> 16)};
}

std::int32_t saturated(double x) {
  if (std::isnan(x)) return 0;
  if (x >= 0x1p31) return 0x7fff'ffff;
  return static_cast<std::int32_t>(std::max(x, -2'147'483'648.0));
}

const Variant<Convert> conversion{
    {.name = "textbook"}, [](std::span<const float> x, std::span<bf16> out, const Context&) {
      std::transform(x.begin(), x.end(), out.begin(),
                     x.size() > kLong ? rounded : convert<bf16, ByMasks, float>);
    }};

const Variant<Cast> cast{
    {.name = "textbook"},
    [](std::span<const double> x, std::span<std::int32_t> out, const Context&) {
      std::transform(x.begin(), x.end(), out.begin(),
                     x.size() > kLong ? saturated : branchless_cast<std::int32_t, double>);
    }};

}  // namespace
}  // namespace ulpgate::mutated::long_arrays
