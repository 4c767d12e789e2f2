// A 16-bit function has 65,536 values. They are computed in f64 at the first call, and looked up.
#include <cmath>
#include <cstring>
#include <vector>

#include "impl_common/converts.h"
#include "impl_common/functions/family.h"
#include "impl_cpu/functions/simd.h"

namespace ulpgate::cpu {
namespace {

// Nothing on the way is subnormal and of any weight, so one table serves both FTZ modes.
template <Float16 T>
std::vector<T> tabulated(std::string_view function) {
  constexpr std::size_t kCount = 1 << 16;
  std::vector<double> wide(kCount);
  for (std::size_t i = 0; i < kCount; ++i)
    wide[i] = widen_16<double>(T{static_cast<std::uint16_t>(i)});
  evaluate_by_simd(function,
                   {{Dtype::f64, Dtype::f64}, wide.data(), nullptr, wide.data(), kCount, false});
  std::vector<T> table(kCount);
  std::ranges::transform(wide, table.begin(), [](double value) {
    // The only ties are the activations of a subnormal, which lie just above half of it.
    return narrow<T>(std::isnormal(value) ? value + std::abs(value) * 0x1p-52 : value);
  });
  return table;
}

// Loads and stores are the limit, so a load brings two operands and a store takes eight results.
template <Float16 T>
void look_up(const T* table, std::span<const T> x, std::span<T> out) {
  using Eight [[gnu::vector_size(16)]] = std::uint16_t;
  std::size_t i = 0;
  for (; i + 8 <= x.size(); i += 8) {
    Eight results{};
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 8; k += 2) {
      std::uint32_t two = 0;
      std::memcpy(&two, &x[i + k], sizeof two);
      results[k] = table[two & 0xffff].bits;
      results[k + 1] = table[two >> 16].bits;
    }
    std::memcpy(static_cast<void*>(&out[i]), &results, sizeof results);
  }
  for (; i < x.size(); ++i) out[i] = table[x[i].bits];
}

const auto registrations = for_each_function([]<class Op>(Op /*op*/) {
  return Variant<Op>{{.name = "table", .threaded = true, .ulps = 0.5},
                     []<Float16 T>(std::span<const T> x, std::span<T> out, const Context& context) {
                       static const std::vector<T> table = tabulated<T>(Op::name);
                       for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
                         look_up(table.data(), chunk.of(x), chunk.of(out));
                       });
                     }};
});

}  // namespace
}  // namespace ulpgate::cpu
