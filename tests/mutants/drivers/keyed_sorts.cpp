// Kernels around impl_common/sort_keys.h and impl_cpu/sort/merge_sort.h.
#include "impl_cpu/sort/merge_sort.h"

namespace ulpgate::mutated {
namespace {

using Floats = std::span<const float>;

constexpr auto by_merging = [](auto job) { return cpu::merge_sort(job, cpu::key_less); };

const Variant<Sort> merged_keys{
    {.name = "merged", .threaded = true, .scratch_bytes = cpu::spare_keys},
    [](Floats x, std::span<float> out, Ordering ordering, const Context& context) {
      cpu::sort_on_keys(by_merging)(x, out, ordering, context);
    }};

const Variant<Argsort> merged_entries{
    {.name = "merged",
     .threaded = true,
     .order = Order::numeric,
     .scratch_bytes = cpu::entries_and_spare},
    [](Floats x, std::span<std::uint32_t> out, Ordering ordering, const Context& context) {
      cpu::argsort_on_keys(by_merging)(x, out, ordering, context);
    }};

}  // namespace
}  // namespace ulpgate::mutated
