// Merge sort that compares transformed keys as integers.
#include "impl_cpu/sort/merge_sort.h"

namespace ulpgate::cpu {
namespace {

constexpr auto merge_keys = [](auto job) { return merge_sort(job, key_less); };

const Variant<Sort> sort{{.name = "merge", .threaded = true, .scratch_bytes = spare_keys},
                         sort_on_keys(merge_keys)};

const Variant<Argsort> argsort{
    {.name = "merge", .threaded = true, .scratch_bytes = entries_and_spare},
    argsort_on_keys(merge_keys)};

}  // namespace
}  // namespace ulpgate::cpu
