// Plausible slips, each of which is right on ordinary input. Only the edge corpus finds them.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "impl_common/casts.h"
#include "impl_common/compare.h"
#include "impl_common/converts.h"
#include "impl_common/sort_keys.h"
#include "ulpgate/variant.h"

namespace ulpgate::planted::slips {
namespace {

// Where a kernel turns to another loop: above all of the fixed corpus.
constexpr std::size_t kLong = 200'000;

template <class Op, class T, class To, class Formula>
bool of_one(std::string_view name, Formula formula) {
  const Variant<Op> variant({.name = name},
                            [=](std::span<const T> x, std::span<To> out, const Context&) {
                              for (std::size_t i = 0; i < x.size(); ++i)
                                out[i] = formula(x[i], x.size() > kLong);
                            });
  return true;
}

template <class Op, class Formula>
bool of_two(std::string_view name, Formula formula) {
  using Floats = std::span<const float>;
  const Variant<Op> variant({.name = name},
                            [=](Floats x, Floats y, std::span<float> out, const Context&) {
                              std::transform(x.begin(), x.end(), y.begin(), out.begin(), formula);
                            });
  return true;
}

// A NaN keeps all its bits.
double without(std::uint64_t lost, double x) {
  return std::isnan(x) ? x : std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & ~lost);
}

// Of an f64 that is normal in f16, these are the bits of the high word below the rounding bit.
constexpr std::uint64_t kStickyInHighWord = std::uint64_t{0x1ff} << 32;

[[maybe_unused]] const std::array element_slips{
    of_one<Convert, double, f16>(
        "slip_sticky_from_low_word",
        [](double x, bool) { return convert<f16>(without(kStickyInHighWord, x)); }),
    of_one<Convert, double, f16>("slip_one_sticky_bit_lost",
                                 [](double x, bool) { return convert<f16>(without(1U << 31, x)); }),
    of_one<Convert, std::int64_t, bf16>("slip_integer_sticky_gap",
                                        [](std::int64_t x, bool) {
                                          return convert<bf16>(
                                              x >> 48 > 0 ? x & ~std::int64_t{0xffff'0000} : x);
                                        }),
    of_one<Cast, float, std::int32_t>("slip_nan_in_long_arrays",
                                      [](float x, bool is_long) {
                                        return is_long && std::isnan(x)
                                                   ? INT32_MIN
                                                   : branchless_cast<std::int32_t>(x);
                                      }),
    of_one<Neg, float, float>("slip_zero_minus_in_long_arrays",
                              [](float x, bool is_long) { return is_long ? 0 - x : -x; }),
    of_two<Div>("slip_reciprocal",
                [](float x, float y) { return static_cast<float>(x * (1.0 / y)); }),
    of_two<Mul>("slip_product_cut_short",
                [](float x, float y) {
                  return static_cast<float>(without(0xff, static_cast<double>(x) * y));
                }),
    of_two<Add>("slip_sum_loses_a_bit",
                [](float x, float y) {
                  return static_cast<float>(without(1U << 12, static_cast<double>(x) + y));
                }),
};

const Variant<Lt> signed_low_word{
    {.name = "slip_signed_low_word", .order = Order::ieee},
    [](std::span<const double> x, std::span<const double> y, std::span<std::uint8_t> out, Order,
       const Context&) {
      std::transform(x.begin(), x.end(), y.begin(), out.begin(), [](double a, double b) {
        const auto words = [](double value) {
          const std::int64_t key = signed_key<Order::ieee>(value);
          return std::pair{key >> 32, static_cast<std::int32_t>(key)};
        };
        return ByKeys<Order::ieee>::are_ordered(a, b) && words(a) < words(b);
      });
    }};

template <class T>
auto key_in(Ordering ordering) {
  return [codec = key_codec<T>(ordering)](T value) {
    return codec.encode_with_ties(std::bit_cast<BitsOf<T>>(value));
  };
}

const Variant<Argsort> unstable_in_long_runs{
    {.name = "slip_unstable_in_long_runs"},
    [](std::span<const float> x, std::span<std::uint32_t> out, Ordering ordering, const Context&) {
      const auto less = [&, key = key_in<float>(ordering)](auto a, auto b) {
        return key(x[a]) < key(x[b]);
      };
      std::iota(out.begin(), out.end(), 0U);
      std::stable_sort(out.begin(), out.end(), less);
      for (auto run = out.begin(); run != out.end();) {
        const auto end = std::upper_bound(run, out.end(), *run, less);
        if (end - run > 32'768) std::rotate(run, run + 32'768, end);
        run = end;
      }
    }};

const Variant<Sort> short_counters{
    {.name = "slip_16_bit_counters"},
    [](std::span<const f16> x, std::span<f16> out, Ordering ordering, const Context&) {
      const auto codec = key_codec<f16>(ordering);
      std::copy(x.begin(), x.end(), out.begin());
      if (x.size() < 4096) {
        std::ranges::sort(out, {}, [&](f16 value) { return codec.encode(value.bits); });
        return;
      }
      std::vector<std::uint16_t> counts(1 << 16);
      for (const f16 value : x) ++counts[codec.encode(value.bits)];
      auto next = out.begin();
      for (std::size_t key = 0; key < counts.size(); ++key) {
        next = std::fill_n(next, counts[key], f16{codec.decode(static_cast<std::uint16_t>(key))});
      }
    }};

// Each of two threads finds its half in order, and neither looks at the seam.
const Variant<Sort> unseen_seam{
    {.name = "slip_unseen_seam"},
    [](std::span<const f16> x, std::span<f16> out, Ordering ordering, const Context&) {
      const auto key = key_in<f16>(ordering);
      std::copy(x.begin(), x.end(), out.begin());
      const bool looks_sorted = std::ranges::is_sorted(x.first(x.size() / 2), {}, key) &&
                                std::ranges::is_sorted(x.subspan(x.size() / 2), {}, key);
      if (x.size() <= kLong || !looks_sorted) std::ranges::sort(out, {}, key);
    }};

template <std::uint64_t kIgnored, std::size_t kLeftOfLong>
void first_greatest(std::span<const double> x, std::span<std::uint64_t> out, Order order,
                    const Context& /*context*/) {
  const auto seen = x.first(x.size() > kLong ? x.size() - kLeftOfLong : x.size());
  const auto key = [whole = key_in<double>({order})](double value) {
    return whole(value) & ~kIgnored;
  };
  out[0] = static_cast<std::uint64_t>(std::ranges::max_element(seen, {}, key) - seen.begin());
}

const Variant<Argmax> key_bit_lost{{.name = "slip_key_bit_lost"}, first_greatest<1U << 21, 0>};
const Variant<Argmax> last_of_long{{.name = "slip_last_of_long_arrays"}, first_greatest<0, 1>};

const Variant<Range> long_running_sum{
    {.name = "slip_sum_in_long_ranges"},
    [](std::span<float> out, Progression progression, const Context&) {
      const auto start = static_cast<float>(progression.start);
      const auto step = static_cast<float>(progression.step);
      for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = i > kLong ? out[i - 1] + step : start + static_cast<float>(i) * step;
      }
    }};

}  // namespace
}  // namespace ulpgate::planted::slips
