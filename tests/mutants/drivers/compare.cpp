// Kernels around the keys of impl_common/compare.h.
#include "impl_common/compare.h"

#include "ulpgate/variant.h"

namespace ulpgate::mutated {
namespace {

using Doubles = std::span<const double>;

template <class Op>
Variant<Op> comparing() {
  return {{.name = "comparing"},
          [](Doubles x, Doubles y, std::span<std::uint8_t> out, Order order, const Context&) {
            with_comparison<ByKeys, Op>(x, y, order, [&](Doubles a, Doubles b, auto formula) {
              for (std::size_t i = 0; i < out.size(); ++i) out[i] = formula(a[i], b[i]);
            });
          }};
}

template <class By>
std::size_t first_least(Doubles x) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (By::beats(By::score(Argmin{}, x[i]), By::score(Argmin{}, x[best]))) best = i;
  }
  return best;
}

[[maybe_unused]] const std::tuple comparisons{comparing<Lt>(), comparing<Le>(), comparing<Eq>()};

const Variant<Argmin> least{
    {.name = "least"}, [](Doubles x, std::span<std::uint64_t> out, Order order, const Context&) {
      out[0] = order == Order::total ? first_least<ByKeys<Order::total>>(x)
                                     : first_least<ByKeys<Order::numeric>>(x);
    }};

}  // namespace
}  // namespace ulpgate::mutated
