// Chooses how the radix sort goes about a job.
#include "impl_cpu/sort/radix_sort.h"

#include "impl_cpu/sort/radix_blocks.h"
#include "impl_cpu/sort/radix_scatter.h"

namespace ulpgate::cpu {
namespace {

template <class Key>
void sort_in_cache(const KeyJob<Key>& job) {
  const Bucket<Key> all{job.first, job.second, 0};
  job.read(0, all.keys);
  Worker<Key> worker;
  if (all.keys.size() < kIdealLeaf<Key> / 2) return sort_by_splits(all, job.write, worker);
  Carver memory(job.workspaces);
  const Workspace<Key> workspace(memory, all.keys.size());
  worker.leaves.emplace(workspace);
  sort_by_splits(all, job.write, worker);
}

}  // namespace

template <class Key>
void RadixSort::sort(const KeyJob<Key>& job) {
  const std::size_t n = job.first.size();
  const std::size_t workers = worker_count(n, job.threads);
  // The keys and their spare.
  const bool fits =
      n < 2 * kSmallestChunk || 2 * (job.first.size_bytes() / workers) <= second_cache_bytes();
  if (fits && workers == 1) return sort_in_cache(job);
  Carver memory(job.workspaces);
  std::vector<Workspace<Key>> workspaces;
  while (workspaces.size() < workers) workspaces.emplace_back(memory, n);
  // A scatter takes a key at a time, and is worth some eight splits.
  const bool scatters = !fits && split_steps<Key>().lanes < 16;
  if (scatters && ScatterSort<Key>(job, workspaces).sort()) return;
  BlockSort<Key>(job, workspaces).sort();
}

template void RadixSort::sort(const KeyJob<std::uint32_t>& job);
template void RadixSort::sort(const KeyJob<std::uint64_t>& job);

}  // namespace ulpgate::cpu
