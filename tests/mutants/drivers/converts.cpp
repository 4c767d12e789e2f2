// Kernels around impl_common/converts.h and rounding.h, for the types that take each of their
// paths.
#include "impl_common/converts.h"

#include "ulpgate/variant.h"

namespace ulpgate::mutated {
namespace {

template <class T, class To>
Variant<Convert> converting() {
  return {{.name = "converting"}, [](std::span<const T> x, std::span<To> out, const Context&) {
            for (std::size_t i = 0; i < x.size(); ++i) out[i] = convert<To>(x[i]);
          }};
}

[[maybe_unused]] const std::array conversions{
    converting<std::int32_t, bf16>(), converting<std::int64_t, bf16>(), converting<f16, float>(),
    converting<bf16, float>(),        converting<float, f16>(),         converting<float, bf16>(),
    converting<double, bf16>()};

}  // namespace
}  // namespace ulpgate::mutated
