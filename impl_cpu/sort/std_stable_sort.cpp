// std::stable_sort on transformed keys. It allocates its buffer inside the call.
#include <algorithm>

#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {
namespace {

constexpr auto std_stable_sort = [](auto job) {
  std::stable_sort(job.items.begin(), job.items.end(), key_less);
  return job.items;
};

const Variant<Sort> sort{{.name = "std_stable_sort", .source = "std"},
                         sort_on_keys(std_stable_sort)};

const Variant<Argsort> argsort{
    {.name = "std_stable_sort", .source = "std", .scratch_bytes = entries},
    argsort_on_keys(std_stable_sort)};

}  // namespace
}  // namespace ulpgate::cpu
