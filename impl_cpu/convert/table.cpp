// A source of up to 16 bits has few values. They are converted at the first call, and looked up.
#include <vector>

#include "impl_common/converts.h"
#include "impl_common/small_floats.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

template <class T, class Formula>
auto tabulated(const Formula& formula) {
  std::vector<decltype(formula(T{}))> table(std::size_t{1} << (8 * sizeof(T)));
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] = formula(T{static_cast<decltype(T::bits)>(i)});
  return table;
}

template <class T, class To>
void look_up(const std::vector<To>& table, std::span<const T> x, std::span<To> out, int threads) {
  for_each_chunk(x.size(), threads, [&](Chunk chunk) {
    const To* const results = table.data();
    const T* const from = x.data();
    To* const to = out.data();
#pragma GCC unroll 8
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) to[i] = results[from[i].bits];
  });
}

const Variant<ConvertFromSmall> from_small{
    {.name = "table", .threaded = true},
    []<class T, class To>(std::span<const T> x, std::span<To> out, const Context& context) {
      static const auto table = tabulated<T>([](T value) { return convert_from_small<To>(value); });
      look_up(table, x, out, context.threads);
    }};

const Variant<ConvertToSmall> to_small{
    {.name = "table", .threaded = true},
    []<Float16 T, class To>(std::span<const T> x, std::span<To> out, Overflow overflow,
                            const Context& context) {
      const auto table_for = [](Overflow each) {
        return tabulated<T>([each](T value) { return convert_to_small<To>(value, each); });
      };
      static const std::array tables{table_for(Overflow::saturate), table_for(Overflow::nonfinite)};
      look_up(tables.at(static_cast<std::size_t>(overflow)), x, out, context.threads);
    }};

}  // namespace
}  // namespace ulpgate::cpu
