// std::sort on transformed keys.
#include <algorithm>

#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {
namespace {

constexpr auto std_sort = [](auto job) {
  std::sort(job.items.begin(), job.items.end());
  return job.items;
};

const Variant<Sort> sort{{.name = "std_sort", .source = "std"}, sort_on_keys(std_sort)};

const Variant<Argsort> argsort{{.name = "std_sort", .source = "std", .scratch_bytes = entries},
                               argsort_on_keys(std_sort)};

}  // namespace
}  // namespace ulpgate::cpu
