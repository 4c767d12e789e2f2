// Counting sort of 16-bit values: count each key, take prefix sums, and write each key out as often
// as it was counted. No element is moved, so it touches less memory than any radix sort.
#include <cub/device/device_scan.cuh>

#include "impl_gpu/cub_call.cuh"
#include "impl_gpu/sort/keys.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

using Key16 = std::uint16_t;
// The 64-bit type that atomicAdd takes.
using Total = unsigned long long;

constexpr unsigned kKeys = 1U << 16;
constexpr unsigned kCountingThreads = 1024;
constexpr std::size_t kLanes = kVectorBytes / sizeof(Key16);
using Keys = Pack<Key16>;
// The elements that one block writes.
constexpr std::size_t kOutputTile = 4 * kLanes * kBlockThreads;

// The counters of all keys do not fit one block's shared memory. So the input is cut into parts and
// the keys into slices, and a block counts one slice of one part. The blocks of a part run
// together, so all but the first find it in L2.
struct CountKeys {
  static constexpr int kPhases = 3;

  const Key16* x;
  std::size_t n;
  // The elements before the first aligned pack.
  std::size_t head;
  KeyCodec<Key16> codec;
  unsigned slices;
  std::size_t parts;
  Total* totals;

  __device__ void operator()(int phase, Thread thread, std::uint32_t* counters) const {
    const auto block = static_cast<unsigned>(thread.block);
    const unsigned width = kKeys / slices;
    const unsigned first_key = block % slices * width;
    if (phase == 1) return count_part(block / slices, thread.index, {first_key, width, counters});
    for (unsigned i = thread.index; i < width; i += kCountingThreads) {
      if (phase == 0) {
        counters[i] = 0;
      } else if (counters[i] != 0) {
        atomicAdd(&totals[first_key + i], Total{counters[i]});
      }
    }
  }

  struct Slice {
    unsigned first_key;
    unsigned width;
    std::uint32_t* counters;
  };

  __device__ void count(Key16 bits, Slice slice) const {
    const unsigned at = codec.encode(bits) - slice.first_key;
    if (at < slice.width) atomicAdd(&slice.counters[at], 1U);
  }

  __device__ void count_part(std::size_t part, unsigned thread, Slice slice) const {
    const auto* packs = reinterpret_cast<const Keys*>(x + head);
    const std::size_t pack_count = (n - head) / kLanes;
    const std::size_t stride = parts * kCountingThreads;
    for (std::size_t i = part * kCountingThreads + thread; i < pack_count;
         i += kInFlight * stride) {
      portable::array<Keys, kInFlight> loaded;
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        loaded[k] = packs[i + k * stride < pack_count ? i + k * stride : i];
      }
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        if (i + k * stride >= pack_count) break;
#pragma unroll
        for (std::size_t lane = 0; lane < kLanes; ++lane) count(loaded[k].lanes[lane], slice);
      }
    }
    if (part != 0) return;
    if (thread < head) count(x[thread], slice);
    const std::size_t in_tail = head + pack_count * kLanes + thread;
    if (in_tail < n) count(x[in_tail], slice);
  }
};

// The key of sorted element i, which is known to be in [low, high]. `ends[key]` is how many keys
// are no greater.
__device__ unsigned key_at(const Total* ends, std::size_t i, unsigned low, unsigned high) {
  // Each step waits for a load, so unrolling would only multiply the code.
#pragma unroll 1
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    if (ends[middle] <= i) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// A thread for each tile, and one more for the last key of all.
struct FindFirstKeys {
  const Total* ends;
  Key16* first_keys;
  std::size_t n;

  __device__ void operator()(Thread thread) const {
    const std::size_t tile = thread.block * kBlockThreads + thread.index;
    const std::size_t at = tile * kOutputTile;
    if (at >= n + kOutputTile) return;
    first_keys[tile] = static_cast<Key16>(key_at(ends, at < n ? at : n - 1, 0, kKeys - 1));
  }
};

// In a long array nearly every tile lies within one key's run, and needs no search at all.
struct WriteKeys {
  const Total* ends;
  const Key16* first_keys;
  Key16* out;
  std::size_t n;
  KeyCodec<Key16> codec;

  __device__ void operator()(Thread thread) const {
    unsigned key = first_keys[thread.block];
    const unsigned last_key = first_keys[thread.block + 1];
    const std::size_t tile = thread.block * kOutputTile;
#pragma unroll 1
    for (std::size_t at = tile + thread.index * kLanes; at < tile + kOutputTile && at < n;
         at += kLanes * kBlockThreads) {
      key = key_at(ends, at, key, last_key);
      Keys made;
      made.lanes.fill(codec.decode(static_cast<Key16>(key)));
      if (key != last_key && ends[key] < at + kLanes) {
#pragma unroll
        for (std::size_t lane = 1; lane < kLanes; ++lane) {
          if (ends[key] <= at + lane) key = key_at(ends, at + lane, key, last_key);
          made.lanes[lane] = codec.decode(static_cast<Key16>(key));
        }
      }
      store_within(out, n, at, made);
    }
  }
};

struct SumTotals {
  const Total* totals = nullptr;
  Total* ends = nullptr;
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    return cub::DeviceScan::InclusiveSum(storage, bytes, totals, ends, int{kKeys}, stream);
  }
};

std::size_t attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "asking for the current device");
  check(cudaDeviceGetAttribute(&value, which, device), "asking for a device's attribute");
  return static_cast<std::size_t>(value);
}

void count_keys(const Key16* x, std::size_t n, KeyCodec<Key16> codec, Total* totals,
                cudaStream_t stream) {
  const std::size_t shared_limit = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  unsigned slices = 1;
  while (kKeys / slices * sizeof(std::uint32_t) > shared_limit) slices *= 2;
  // One block to a multiprocessor, each with more to count than counters to clear, and too little
  // to overflow one.
  const std::size_t resident = attribute(cudaDevAttrMultiProcessorCount) / slices;
  const std::size_t parts = std::max(std::min(n / kKeys, resident), (n >> 31) + 1);
  const std::size_t to_aligned =
      -reinterpret_cast<std::uintptr_t>(x) % kVectorBytes / sizeof(Key16);

  check(cudaMemsetAsync(totals, 0, kKeys * sizeof(Total), stream), "clearing the counts");
  launch_in_phases({parts * slices, kCountingThreads, kKeys / slices * sizeof(std::uint32_t)},
                   CountKeys{x, n, std::min(n, to_aligned), codec, slices, parts, totals}, stream);
}

template <class T>
void counting_sort(std::span<const T> x, std::span<T> out, Ordering ordering,
                   const Context& context) {
  if (x.empty()) return;
  cudaStream_t stream = stream_of(context);
  const KeyCodec<Key16> codec = key_codec<T>(ordering);
  const std::size_t tiles = groups_of(kOutputTile, x.size());
  Scratch scratch(context);
  Total* totals = scratch.take<Total>(kKeys).data();
  Total* ends = scratch.take<Total>(kKeys).data();
  const auto first_keys = scratch.take<Key16>(tiles + 1);

  count_keys(bits_of(x), x.size(), codec, totals, stream);
  run_cub(scratch, SumTotals{totals, ends, stream});
  launch({tiles / kBlockThreads + 1, kBlockThreads},
         FindFirstKeys{ends, first_keys.data(), x.size()}, stream);
  launch({tiles, kBlockThreads},
         WriteKeys{ends, first_keys.data(), keys_in(out).data(), x.size(), codec}, stream);
}

std::size_t counting_sort_bytes(const Shape& shape) {
  return 2 * padded(kKeys * sizeof(Total)) +
         padded((groups_of(kOutputTile, shape.n) + 1) * sizeof(Key16)) +
         temporary_bytes(SumTotals{});
}

constexpr Options kOptions =
    in_both_modes({.name = "counting", .scratch_bytes = counting_sort_bytes});
const Variant<Sort> for_f16{kOptions, counting_sort<f16>};
const Variant<Sort> for_bf16{kOptions, counting_sort<bf16>};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
