#include <cub/version.cuh>

#include "impl_gpu/device/support.h"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu {
namespace ULPGATE_BUILD {
namespace {

struct HoldStream {
  Hold* hold;
  std::uint64_t timeout_ns;

  __device__ void operator()(Thread /*thread*/) const {
    const std::uint64_t start = device_nanoseconds();
    while (hold->released == 0) {
      if (device_nanoseconds() - start > timeout_ns) {
        hold->timed_out = 1;
        return;
      }
    }
  }
};

using Word = std::uint16_t;

// Each word that is read has a say in what is written, or its load would be dropped.
template <std::size_t kWrites>
struct FoldWords {
  template <std::size_t kReads>
  __device__ Pack<Word, kWrites> operator()(Pack<Word, kReads> loaded) const {
    Pack<Word, kWrites> made{};
#pragma unroll
    for (std::size_t k = 0; k < kReads; ++k) made.lanes[k % kWrites] ^= loaded.lanes[k];
    return made;
  }

  template <class Loaded>
  __device__ Pack<Word, kWrites> operator()(Pair<Loaded> pair) const {
#pragma unroll
    for (std::size_t k = 0; k < sizeof(Loaded) / sizeof(Word); ++k)
      pair.x.lanes[k] ^= pair.y.lanes[k];
    return (*this)(pair.x);
  }

  __device__ Pack<Word, kWrites> operator()(std::size_t /*index*/) const { return {}; }
};

// For a reduction, whose output is too small to count.
struct ReadWords {
  static constexpr std::size_t kPerThread = 4;
  static constexpr std::size_t kTile = kPerThread * kBlockThreads;

  const Pack<std::uint64_t, 2>* x;
  std::size_t packs;
  std::uint64_t* out;

  __device__ void operator()(Thread thread) const {
    std::uint64_t folded = 0;
#pragma unroll
    for (std::size_t k = 0; k < kPerThread; ++k) {
      const std::size_t i = thread.block * kTile + k * kBlockThreads + thread.index;
      const Pack<std::uint64_t, 2> loaded = i < packs ? x[i] : Pack<std::uint64_t, 2>{};
      folded ^= loaded.lanes[0] ^ loaded.lanes[1];
    }
    // All but never true, which the compiler cannot know.
    if (folded == 0x0123'4567'89ab'cdef) *out = folded;
  }
};

// The last few bytes, short of a pack, are left.
template <std::size_t kReads, std::size_t kWrites>
bool move_if_in_ratio(const detail::Call& call) {
  if (call.x.size() * kWrites != call.out.size() * kReads) return false;
  const auto out = call.out_as<Pack<Word, kWrites>>();
  if constexpr (kReads == 0) {
    map_items(Indices{}, out, FoldWords<kWrites>{}, stream_of(call.context));
  } else {
    using Loaded = Pack<Word, kReads>;
    const Pairs<Loaded> inputs{call.x_as<Loaded>().data(), call.y_as<Loaded>().data()};
    if (call.y.empty()) {
      map_items(inputs.x, out, FoldWords<kWrites>{}, stream_of(call.context));
    } else {
      map_items(inputs, out, FoldWords<kWrites>{}, stream_of(call.context));
    }
  }
  return true;
}

void move_by_kernel(const detail::Call& call) {
  if (move_if_in_ratio<0, 8>(call) || move_if_in_ratio<8, 8>(call) ||
      move_if_in_ratio<8, 4>(call) || move_if_in_ratio<8, 2>(call) ||
      move_if_in_ratio<8, 1>(call) || move_if_in_ratio<4, 8>(call) ||
      move_if_in_ratio<2, 8>(call) || move_if_in_ratio<1, 8>(call)) {
    return;
  }
  const auto packs = call.x_as<Pack<std::uint64_t, 2>>();
  launch({packs.size() / ReadWords::kTile + 1, kBlockThreads},
         ReadWords{packs.data(), packs.size(), call.out_as<std::uint64_t>().data()},
         stream_of(call.context));
}

void move_by_runtime(const detail::Call& call) {
  cudaStream_t stream = stream_of(call.context);
  if (call.x.empty()) {
    check(cudaMemsetAsync(call.out.data(), 1, call.out.size(), stream), "measuring the limit");
  } else if (call.x.size() == call.out.size() && call.y.empty()) {
    check(cudaMemcpyAsync(call.out.data(), call.x.data(), call.x.size(), cudaMemcpyDeviceToDevice,
                          stream),
          "measuring the limit");
  } else {
    move_by_kernel(call);
  }
}

}  // namespace
}  // namespace ULPGATE_BUILD

void launch_hold(Hold* hold, std::uint64_t timeout_ns, cudaStream_t stream) {
  ULPGATE_BUILD::launch({1, 1}, ULPGATE_BUILD::HoldStream{hold, timeout_ns}, stream);
}

std::vector<detail::ErasedKernel> limit_loops() {
  return {ULPGATE_BUILD::move_by_kernel, ULPGATE_BUILD::move_by_runtime};
}

int oldest_built_architecture() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

int built_cccl_version() { return CUB_VERSION; }

}  // namespace ulpgate::gpu
