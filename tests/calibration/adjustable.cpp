// A cast from f32 to i32 that does EXTRA_PERCENT of its work twice.
#include <algorithm>
#include <cmath>
#include <limits>

#include "ulpgate/variant.h"

namespace ulpgate {
namespace {

using In = std::span<const float>;
using Out = std::span<std::int32_t>;
using Limits = std::numeric_limits<std::int32_t>;

void cast_each(In x, Out out) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double value = std::isnan(x[i]) ? 0 : x[i];
    out[i] = static_cast<std::int32_t>(std::clamp<double>(value, Limits::min(), Limits::max()));
  }
}

// Hidden from the optimiser, so that both builds run the same instructions.
void (*volatile opaque_cast)(In, Out) = cast_each;
volatile std::size_t extra_percent = EXTRA_PERCENT;

void adjustable(In x, Out out, const Context&) {
  opaque_cast(x.first(x.size() * extra_percent / 100), out);
  opaque_cast(x, out);
}

const Variant<Cast> registration{{.name = "adjustable"}, adjustable};

}  // namespace
}  // namespace ulpgate
