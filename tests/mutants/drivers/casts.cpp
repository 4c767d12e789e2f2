// Kernels around impl_common/casts.h.
#include "impl_common/casts.h"

#include "ulpgate/variant.h"

namespace ulpgate::mutated {
namespace {

const Variant<Cast> by_masks{
    {.name = "by_masks"},
    []<std::floating_point T, class To>(std::span<const T> x, std::span<To> out, const Context&) {
      for (std::size_t i = 0; i < x.size(); ++i) out[i] = branchless_cast<To>(x[i]);
    }};

}  // namespace
}  // namespace ulpgate::mutated
