// tbb::parallel_sort on transformed keys.
#include <oneapi/tbb/parallel_sort.h>

#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {
namespace {

constexpr auto tbb_parallel_sort = [](auto job) {
  tbb::parallel_sort(job.items.begin(), job.items.end());
  return job.items;
};

const Variant<Sort> sort{{.name = "tbb_parallel_sort", .source = "tbb", .threaded = true},
                         sort_on_keys(tbb_parallel_sort)};

const Variant<Argsort> argsort{
    {.name = "tbb_parallel_sort", .source = "tbb", .threaded = true, .scratch_bytes = entries},
    argsort_on_keys(tbb_parallel_sort)};

}  // namespace
}  // namespace ulpgate::cpu
