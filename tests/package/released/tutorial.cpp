#include <ulpgate/variant.h>

#include <algorithm>
#include <cmath>

namespace {

void my_cast(std::span<const float> x, std::span<std::int32_t> out, const ulpgate::Context&) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto clamped = std::clamp<float>(x[i], INT32_MIN, INT32_MAX);
    out[i] = std::isnan(x[i]) ? 0 : static_cast<std::int32_t>(clamped);
  }
}

const ulpgate::Variant<ulpgate::Cast> registration{{.name = "mine"}, my_cast};

}  // namespace
