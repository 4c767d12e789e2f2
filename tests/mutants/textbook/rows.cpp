// An online softmax, a layer norm and a top-k of f32, block by block and in f64.
#include "ulpgate/rows.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace ulpgate::mutated::rows {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
using In = std::span<const float>;

void softmax(In x, std::span<float> out) {
  double greatest = -kInfinity;
  double total = 0;
  for (std::size_t begin = 0; begin < x.size(); begin += 4096) {
    const In block = x.subspan(begin, std::min(x.size() - begin, std::size_t{4096}));
    double next = greatest;
    for (const double each : block) next = std::max(next, each);
    if (next > greatest) total *= std::exp(greatest - next);
    greatest = next;
    for (const double each : block) total += each == -kInfinity ? 0 : std::exp(each - greatest);
  }
  for (std::size_t i = 0; i < x.size(); ++i)
    out[i] = static_cast<float>(std::exp(x[i] - greatest) / total);
}

void layer_norm(In x, std::span<float> out, double eps) {
  double mean = 0;
  double squares = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double gap = x[i] - mean;
    mean += gap / static_cast<double>(i + 1);
    squares += gap * (x[i] - mean);
  }
  const double scale = 1 / std::sqrt(squares / static_cast<double>(x.size()) + eps);
  for (std::size_t i = 0; i < x.size(); ++i) out[i] = static_cast<float>((x[i] - mean) * scale);
}

std::uint32_t key(float x) {
  const auto bits = std::bit_cast<std::uint32_t>(x);
  return bits >> 31 == 0 ? bits ^ 0x8000'0000 : ~bits;
}

void topk(In x, std::span<std::uint32_t> out) {
  std::vector<std::uint32_t> best;
  for (std::size_t i = 0; i < x.size(); ++i) {
    std::size_t place = best.size();
    while (place > 0 && key(x[best[place - 1]]) < key(x[i])) --place;
    best.insert(best.begin() + static_cast<std::ptrdiff_t>(place), static_cast<std::uint32_t>(i));
    if (best.size() > out.size()) best.pop_back();
  }
  std::ranges::copy(best, out.begin());
}

const Variant<Softmax> of_softmax{{.name = "textbook"},
                                  [](In x, std::span<float> out, Rows rows, const Context&) {
                                    for (std::size_t r = 0; r < rows.count; ++r)
                                      softmax(rows.row(x, r), rows.row(out, r));
                                  }};
const Variant<LayerNorm> of_layer_norm{
    {.name = "textbook"}, [](In x, std::span<float> out, Rows rows, double eps, const Context&) {
      for (std::size_t r = 0; r < rows.count; ++r)
        layer_norm(rows.row(x, r), rows.row(out, r), eps);
    }};
const Variant<Topk> of_topk{
    {.name = "textbook", .order = Order::total, .direction = Direction::desc},
    [](In x, std::span<std::uint32_t> out, Rows rows, std::size_t, Ordering, const Context&) {
      for (std::size_t r = 0; r < rows.count; ++r) topk(rows.row(x, r), rows.row(out, r));
    }};

}  // namespace
}  // namespace ulpgate::mutated::rows
