// Eigen's and TBB's sums. Both add in the compute type.
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include "impl_common/rounding.h"
#include "impl_cpu/eigen/loops.h"
#include "impl_cpu/rows/segments.h"

namespace ulpgate::cpu {
namespace {

// Eigen has no threads of its own here, so a long row is cut into one chunk for each.
const Variant<Sum> eigen{
    {.name = "eigen_array", .source = "eigen", .threaded = true, .caveat = kFewRunningSumsCaveat},
    []<class T>(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
      for_each_row(x, out, rows, context, [](const Row<T>& row) {
        const auto add = [&](Chunk part) {
          Compensated<ComputeOf<T>> total;
          with_eigens_best_isa([&]<Isa kIsa>() { total.sum = eigen_sum<kIsa>(part.of(row.x)); });
          return total;
        };
        const std::size_t length = row.x.size() / chunk_count(row.x.size(), row.threads) + 1;
        row.out[0] = narrow<T>(row.reduce(add, length).sum);
      });
    }};

// std::reduce may reorder, and so keeps several additions going at once.
const Variant<Sum> tbb_reduce{
    {.name = "tbb_parallel_reduce",
     .source = "tbb",
     .threaded = true,
     .caveat = kFewRunningSumsCaveat},
    []<class T>(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
      using Range = tbb::blocked_range<const T*>;
      const auto add = [](const Range& range, ComputeOf<T> sum) {
        run_on_best_isa([&] {
          sum = std::transform_reduce(range.begin(), range.end(), sum, std::plus(),
                                      [](T each) { return widen(each); });
        });
        return sum;
      };
      for_each_row(x, out, rows, context, [&](const Row<T>& row) {
        const Range all(row.x.data(), row.x.data() + row.x.size(), kSmallestChunk);
        row.out[0] = narrow<T>(all.is_divisible()
                                   ? tbb::parallel_reduce(all, ComputeOf<T>{}, add, std::plus())
                                   : add(all, 0));
      });
    }};

}  // namespace
}  // namespace ulpgate::cpu
