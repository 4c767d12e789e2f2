// The correctly rounded sum. Doubles add a block without rounding if its exponents are close, as
// they nearly always are, so that the wide total gets one term for each block.
#include "impl_common/exact_total.h"
#include "impl_common/rounding.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/rows/segments.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {
namespace {

constexpr int kLog2Block = 10;
constexpr std::size_t kBlock = std::size_t{1} << kLog2Block;
constexpr std::size_t kWays = 16;

// The exponent fields of the greatest magnitude, and of the least that is not zero or one below.
struct Exponents {
  int high;
  int low;
};

template <class T>
Exponents exponents_of(std::span<const T> x) {
  // The low half of a double would only slow the comparisons.
  using Top = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
  constexpr int kDropped = 8 * (sizeof(T) - sizeof(Top));
  Top high = 0;
  auto low = static_cast<Top>(-1);
  for (const T each : x) {
    const BitsOf<T> size = magnitude_bits(each);
    high = std::max(high, static_cast<Top>(size >> kDropped));
    low = std::min(low, static_cast<Top>(static_cast<BitsOf<T>>(size - 1) >> kDropped));
  }
  return {static_cast<int>(high >> (kFractionBits<T> - kDropped)),
          static_cast<int>(low >> (kFractionBits<T> - kDropped))};
}

// In ways that a compiler makes vectors of, since it may not reorder the additions itself.
template <class T, class Term>
double add_in_ways(std::span<const T> x, Term term) {
  std::array<double, kWays> ways{};
  std::size_t i = 0;
  for (; i + kWays <= x.size(); i += kWays) {
    prefetch_ahead(&x[i] + kBlock / 2, kWays * sizeof(T));
#pragma GCC unroll 1
    for (std::size_t way = 0; way < kWays; ++way) ways[way] += term(widen(x[i + way]));
  }
  double sum = std::accumulate(ways.begin(), ways.end(), 0.0);
  for (; i < x.size(); ++i) sum += term(widen(x[i]));
  return sum;
}

template <class T>
void add_block(std::span<const T> x, ExactTotal<T>& total) {
  constexpr int kRoom = kFractionBits<double> - kLog2Block;
  const auto [high, low] = exponents_of(x);
  // How many bits the elements span, less one.
  const int span = high - low + kFractionBits<T>;
  // Clear of what FTZ would flush, and of overflow.
  constexpr int kMargin = sizeof(T) == 8 ? 64 : 1;
  const bool is_plain = low >= kMargin && high <= 2 * kBias<T> + 1 - kMargin;
  if (is_plain && span <= kRoom) {
    total.add(add_in_ways(x, [](double each) { return each; }));
  } else if (is_plain && span < 2 * kRoom - 2) {
    // Adding this rounds an element to its high bits.
    const auto pivot = bit_cast<double>(power_bits<double>(high - kBias<T> + kLog2Block + 2));
    total.add(add_in_ways(x, [pivot](double each) { return each + pivot - pivot; }));
    total.add(add_in_ways(x, [pivot](double each) { return each - (each + pivot - pivot); }));
  } else {
    for (const T each : x) total.add(each);
  }
}

template <class T>
ExactTotal<T> add_segment(std::span<const T> x) {
  ExactTotal<T> total;
  run_on_best_isa([&total, x] {
    for (std::size_t i = 0; i < x.size(); i += kBlock)
      add_block(x.subspan(i, std::min(kBlock, x.size() - i)), total);
  });
  return total;
}

const Variant<Sum> exact{
    of_segments({.name = "exact", .ulps = 0.5}),
    []<class T>(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
      for_each_row(x, out, rows, context, [](const Row<T>& row) {
        row.out[0] = row.reduce([&](Chunk part) { return add_segment(part.of(row.x)); }).rounded();
      });
    }};

}  // namespace
}  // namespace ulpgate::cpu
