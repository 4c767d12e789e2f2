// Kernels around the radix sort's splits, blocks, tally and second round. They choose among these
// by length alone, so that a mutant meets the same inputs whatever the machine's caches.
#include "impl_cpu/sort/presorted.h"
#include "impl_cpu/sort/radix_blocks.h"
#include "impl_cpu/sort/split_sort.cpp"
#include "impl_cpu/sort/tally.cpp"

namespace ulpgate::cpu {

template <class Key>
void RadixSort::sort(const KeyJob<Key>& job) {
  const std::size_t n = job.first.size();
  Carver memory(job.workspaces);
  std::vector<Workspace<Key>> workspaces;
  while (workspaces.size() < worker_count(n, job.threads)) workspaces.emplace_back(memory, n);
  if (n >= 2 * kSmallestChunk) return BlockSort<Key>(job, workspaces).sort();
  job.read(0, job.first);
  Worker<Key> worker{.leaves = Leaves(workspaces[0])};
  sort_by_splits({job.first, job.second, 0}, job.write, worker);
}

namespace {

// So that threads share every pass.
const std::size_t small_cache = cache_bytes() = 16 << 10;

const Variant<Sort> sort{
    {.name = "split",
     .threaded = true,
     .order = Order::total,
     .scratch_bytes =
         [](const Shape& shape) { return sort_bytes<RadixSort>(shape) + tally_bytes(shape); }},
    [](std::span<const float> x, std::span<float> out, Ordering ordering, const Context& context) {
      const auto codec = key_codec<float>(ordering);
      if (split_steps<std::uint32_t>().sort_if_short(bits_of(x), bits_of(out).data(), codec))
        return;
      if (sort_if_presorted(bits_of(x), bits_of(out), codec, context.threads)) return;
      if (!sort_by_tally(bits_of(x), bits_of(out), codec, context))
        sort_bits<RadixSort>(bits_of(x), bits_of(out), codec, context);
    }};

const Variant<Argsort> argsort{{.name = "split",
                                .threaded = true,
                                .order = Order::numeric,
                                .scratch_bytes = argsort_bytes<RadixSort>},
                               [](std::span<const double> x, std::span<std::uint32_t> out,
                                  Ordering ordering, const Context& context) {
                                 const auto codec = key_codec<double>(ordering);
                                 if (!argsort_if_presorted(bits_of(x), out, codec, context.threads))
                                   argsort_bits<RadixSort>(bits_of(x), out, codec, context);
                               }};

}  // namespace
}  // namespace ulpgate::cpu
