// Three ways to add a row.
#include "impl_common/rounding.h"
#include "impl_cpu/rows/loops.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

const Variant<Sum> running{
    of_segments({.name = "running", .caveat = kRunningCaveat}),
    []<class T>(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
      for_each_row(x, out, rows, context, [](const Row<T>& row) {
        T sum{};
        for (const T each : row.x) sum = narrow<T>(widen(sum) + widen(each));
        row.out[0] = sum;
      });
    }};

template <class T>
void add_segments(Total (*add)(std::span<const T>), std::span<const T> x, std::span<T> out,
                  Rows rows, const Context& context) {
  for_each_row(x, out, rows, context, [add](const Row<T>& row) {
    const Total total = row.reduce([&](Chunk part) { return add(part.of(row.x)); });
    row.out[0] = narrow<T>(static_cast<ComputeOf<T>>(total.value()));
  });
}

const Variant<Sum> blocked{of_segments({.name = "blocked", .ulps = 16}),
                           []<class T>(std::span<const T> x, auto... args) {
                             add_segments(row_loops<T>().add, x, args...);
                           }};

const Variant<Sum> compensated{of_segments({.name = "compensated", .ulps = 1}),
                               []<class T>(std::span<const T> x, auto... args) {
                                 add_segments(row_loops<T>().add_compensated, x, args...);
                               }};

}  // namespace
}  // namespace ulpgate::cpu
