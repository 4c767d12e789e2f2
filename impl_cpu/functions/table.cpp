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

// Four at a time, since a core has more ports to shift than to load.
template <Float16 T>
void look_up(const T* table, std::span<const T> x, std::span<T> out) {
  std::size_t i = 0;
  for (; i + 4 <= x.size(); i += 4) {
    std::uint64_t four = 0;
    std::memcpy(&four, &x[i], sizeof four);
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) out[i + k] = table[four >> 16 * k & 0xffff];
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
