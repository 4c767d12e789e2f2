// Merge sort of transformed keys, in vectors. Blocks are sorted in the cache, and then merged in
// passes that all the threads share.
#include "impl_cpu/sort/merge_sort.h"
#include "impl_cpu/sort/merge_vectors.h"
#include "impl_cpu/sort/through_keys.h"

namespace ulpgate::cpu {
namespace {

struct MergeSort {
  template <class Key>
  static std::size_t workspace_bytes(std::size_t /*n*/) {
    return 0;
  }

  template <class Key>
  static void sort(const KeyJob<Key>& job) {
    using Signed = std::make_signed_t<Key>;
    // A block and its spare fit a second cache of 256 KB.
    constexpr std::size_t kBlock = (128 << 10) / sizeof(Key);
    constexpr auto flip_sign = [](Key key) { return key ^ kSignBit<Key>; };
    const MergeSteps<Signed> steps = merge_steps<Signed>();
    const std::size_t n = job.first.size();
    const std::size_t blocks = (n + kBlock - 1) / kBlock;
    // Each pass goes from one array to the other.
    const auto keys_at = [&](std::size_t width) {
      return view_as<Signed>(std::countr_zero(width / steps.first_width) % 2 == 0 ? job.first
                                                                                  : job.second);
    };
    std::size_t width = std::clamp(std::bit_ceil(n), steps.first_width, kBlock);

    for_each_chunk(blocks * kBlock, job.threads, [&](Chunk chunk) {
      for (std::size_t index = chunk.begin / kBlock; index < chunk.end / kBlock; ++index) {
        const Chunk block{index, index * kBlock, std::min(n, (index + 1) * kBlock)};
        job.read(block.begin, block.of(job.first));
        map_elements(block.of(job.first), block.of(job.first), 1, flip_sign);
        steps.make_runs(block.of(keys_at(steps.first_width)));
        for (std::size_t run = steps.first_width; run < width; run *= 2) {
          steps.pass(block.of(keys_at(run)), block.of(keys_at(2 * run)).data(), run);
        }
      }
    });
    for (; width < n; width *= 2) {
      for_each_chunk(n, job.threads, [&](Chunk chunk) {
        merge_pass<Signed>(keys_at(width), keys_at(2 * width), width, chunk, std::less<>(),
                           steps.merge);
      });
    }
    for_each_chunk(n, job.threads, [&](Chunk chunk) {
      std::array<Key, kStretch> keys;
      for_each_stretch(chunk, [&](std::size_t begin, std::size_t count) {
        map_elements(view_as<Key>(keys_at(width)).subspan(begin, count),
                     std::span(keys).first(count), 1, flip_sign);
        job.write(begin, std::span(keys).first(count));
      });
    });
  }
};

const Variant<Sort> sort{
    {.name = "merge", .threaded = true, .scratch_bytes = sort_bytes<MergeSort>},
    []<class T>(std::span<const T> x, std::span<T> out, Ordering ordering, const Context& context) {
      sort_bits<MergeSort>(bits_of(x), bits_of(out), key_codec<T>(ordering), context);
    }};

const Variant<Argsort> argsort{
    {.name = "merge", .threaded = true, .scratch_bytes = argsort_bytes<MergeSort>},
    ArgsortBy<MergeSort>{}};

}  // namespace
}  // namespace ulpgate::cpu
