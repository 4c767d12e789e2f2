// Faults of kernels for rows that pass a tolerance on normal values, and kernels whose bits vary.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "ulpgate/rows.h"

namespace ulpgate::planted::rows {
namespace {

using In = std::span<const float>;
using Out = std::span<float>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double greatest_of(In x, double start = -kInfinity) {
  for (const double each : x) start = std::max(start, each);
  return start;
}

template <class Total = double>
double weight_of(In x, double shift) {
  Total total = 0;
  for (const double each : x) total += static_cast<Total>(std::exp(each - shift));
  return total;
}

// `weigh(row, all)` gives the shift, and the total of the weights.
template <class Weigh>
Variant<Softmax> softmax(std::string_view name, Weigh weigh) {
  return {{.name = name}, [weigh](In x, Out out, Rows rows, const Context&) {
            for (std::size_t r = 0; r < rows.count; ++r) {
              const std::pair<double, double> weights = weigh(rows.row(x, r), x);
              std::ranges::transform(rows.row(x, r), rows.row(out, r).begin(), [&](double each) {
                return static_cast<float>(std::exp(each - weights.first) / weights.second);
              });
            }
          }};
}

std::pair<double, double> shifted_by(In row, double shift) {
  return {shift, weight_of(row, shift)};
}

const std::tuple softmaxes{
    softmax("row_right", [](In row, In) { return shifted_by(row, greatest_of(row)); }),
    softmax("row_maximum_from_zero",
            [](In row, In) { return shifted_by(row, greatest_of(row, 0)); }),
    softmax("row_maximum_of_the_batch",
            [](In row, In all) { return shifted_by(row, greatest_of(all)); }),
    softmax("row_running_sum",
            [](In row, In) {
              return std::pair(greatest_of(row), weight_of<float>(row, greatest_of(row)));
            }),
    // A slice that is all -inf gives NaN.
    softmax("row_masked_slice", [](In row, In) {
      constexpr std::size_t kSlice = 4096;
      const double greatest = greatest_of(row);
      double total = 0;
      for (std::size_t i = 0; i < row.size(); i += kSlice) {
        const In slice = row.subspan(i, std::min(kSlice, row.size() - i));
        total += weight_of(slice, greatest_of(slice)) * std::exp(greatest_of(slice) - greatest);
      }
      return std::pair(greatest, total);
    })};

// `add(row, rows, threads)`
template <class Add>
Variant<Sum> sum(Options options, Add add) {
  options.threaded = true;
  return {options, [add](In x, Out out, Rows rows, const Context& context) {
            for (std::size_t r = 0; r < rows.count; ++r)
              out[r] = add(rows.row(x, r), rows, context.threads);
          }};
}

// A sum that need not be exact is one place off, which its bound allows.
float sum_of(In row, bool is_nudged = false) {
  const auto total = static_cast<float>(std::accumulate(row.begin(), row.end(), 0.0));
  const bool has_room = std::isnormal(total) && total != std::trunc(total);
  return is_nudged && has_room ? std::nextafter(total, 0.0F) : total;
}

constexpr auto kByThreads = [](In row, Rows, int threads) { return sum_of(row, threads == 3); };
constexpr auto kByBatch = [](In row, Rows rows, int) { return sum_of(row, rows.count > 1); };
constexpr auto kByCall = [](In row, Rows, int) {
  static std::size_t calls = 0;
  return sum_of(row, ++calls % 2 == 0);
};

const std::tuple sums{
    // Far inside the tolerance of a long row, but for whole numbers.
    sum({.name = "row_drops_its_last"},
        [](In row, Rows, int) {
          return sum_of(row.first(row.size() > 1 << 18 ? row.size() - 1 : row.size()));
        }),
    sum({.name = "bits_by_threads", .same_bits = {.on_repeat = true, .in_any_batch = true}},
        kByThreads),
    sum({.name = "bits_by_batch"}, kByBatch),
    sum({.name = "bits_by_call"}, kByCall),
    sum({.name = "broken_threads", .same_bits = kAlwaysSameBits}, kByThreads),
    sum({.name = "broken_batch", .same_bits = kAlwaysSameBits}, kByBatch),
    sum({.name = "broken_call", .same_bits = {.on_repeat = true}}, kByCall)};

const Variant<RmsNorm> eps_outside{
    {.name = "row_eps_outside_the_root"}, [](In x, Out out, Rows rows, double eps, const Context&) {
      for (std::size_t i = 0; i < x.size(); i += rows.cols) {
        double squares = 0;
        for (const double each : x.subspan(i, rows.cols)) squares += each * each;
        const double root = std::sqrt(squares / static_cast<double>(rows.cols)) + eps / 2;
        for (std::size_t j = i; j < i + rows.cols; ++j) out[j] = static_cast<float>(x[j] / root);
      }
    }};

// It finds the k values, and then looks each up.
const Variant<Topk> first_of_ties{
    {.name = "row_repeats_a_tie", .order = Order::total, .direction = Direction::desc},
    [](In x, std::span<std::uint32_t> out, Rows rows, std::size_t k, Ordering, const Context&) {
      for (std::size_t r = 0; r < rows.count; ++r) {
        const In row = rows.row(x, r);
        std::vector<float> values(row.begin(), row.end());
        std::ranges::sort(values,
                          [](float a, float b) { return std::is_gt(std::strong_order(a, b)); });
        for (std::size_t i = 0; i < k; ++i) {
          const auto is_it = [&](float each) {
            return std::is_eq(std::strong_order(each, values[i]));
          };
          out[r * k + i] =
              static_cast<std::uint32_t>(std::ranges::find_if(row, is_it) - row.begin());
        }
      }
    }};

}  // namespace
}  // namespace ulpgate::planted::rows
