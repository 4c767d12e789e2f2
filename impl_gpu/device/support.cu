#include <cub/version.cuh>

#include "impl_common/call_shapes.h"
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

// A block for each line, and a thread for each of its words.
struct CopyLines {
  static constexpr unsigned kWords = kWatchedBytes / sizeof(std::uint64_t);

  std::array<const std::byte*, kMostWatched> lines{};
  WatchedLines* to = nullptr;

  __device__ void operator()(Thread thread) const {
    to->words[thread.block * kWords + thread.index] =
        reinterpret_cast<const std::uint64_t*>(lines[thread.block])[thread.index];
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

// For any buffers: a thread moves the packs at the same places in each that reaches so far.
struct MoveEveryBuffer {
  using Item = Pack<std::uint64_t, 2>;
  static constexpr std::size_t kPerThread = 4;
  static constexpr std::size_t kTile = kPerThread * kBlockThreads;

  std::array<std::span<const Item>, detail::kMostBuffers> inputs{};
  std::array<std::span<Item>, detail::kMostBuffers> outputs{};
  std::byte* first_output = nullptr;

  __device__ void operator()(Thread thread) const {
    const std::size_t first = thread.block * kTile + thread.index;
    std::uint64_t folded = 0;
#pragma unroll
    for (const std::span<const Item> input : inputs) {
#pragma unroll
      for (std::size_t k = 0; k < kPerThread; ++k) {
        const std::size_t i = first + k * kBlockThreads;
        const Item loaded = i < input.size() ? input[i] : Item{};
        folded ^= loaded.lanes[0] ^ loaded.lanes[1];
      }
    }
#pragma unroll
    for (const std::span<Item> output : outputs) {
#pragma unroll
      for (std::size_t k = 0; k < kPerThread; ++k) {
        const std::size_t i = first + k * kBlockThreads;
        if (i < output.size()) output[i] = Item{{folded, folded}};
      }
    }
    // All but never true, which the compiler cannot know. It keeps the loads of a reduction.
    if (folded == 0x0123'4567'89ab'cdef && first_output != nullptr) *first_output = std::byte{1};
  }
};

// Whether one fused kernel of this shape moves all of the call's bytes, in which case it has. The
// last few, short of a pack, are left.
template <std::size_t kReads, std::size_t kWrites>
bool move_if_shaped(const detail::Call& call) {
  const auto move = [&](auto inputs) {
    map_items(inputs, call.output<Pack<Word, kWrites>>(), FoldWords<kWrites>{},
              stream_of(call.context));
    return true;
  };
  if constexpr (kReads == 0) {
    return has_shape(call, 0, 0, 1) && move(Indices{});
  } else {
    using Loaded = Pack<Word, kReads>;
    const Pairs<Loaded> inputs{call.input<Loaded>(0).data(), call.input<Loaded>(1).data()};
    return (has_shape(call, 1, kReads, kWrites) && move(inputs.x)) ||
           (has_shape(call, 2, kReads, kWrites) && move(inputs));
  }
}

void move_by_kernel(const detail::Call& call) {
  if (move_if_shaped<0, 8>(call) || move_if_shaped<8, 8>(call) || move_if_shaped<8, 4>(call) ||
      move_if_shaped<8, 2>(call) || move_if_shaped<8, 1>(call) || move_if_shaped<4, 8>(call) ||
      move_if_shaped<2, 8>(call) || move_if_shaped<1, 8>(call)) {
    return;
  }
  using Item = MoveEveryBuffer::Item;
  MoveEveryBuffer body;
  if (!call.outputs[0].empty()) body.first_output = call.outputs[0].data();
  for (std::size_t i = 0; i < detail::kMostBuffers; ++i) {
    body.inputs[i] = call.input<Item>(i);
    body.outputs[i] = call.output<Item>(i);
  }
  launch({largest_of(call) / sizeof(Item) / MoveEveryBuffer::kTile + 1, kBlockThreads}, body,
         stream_of(call.context));
}

void move_by_runtime(const detail::Call& call) {
  cudaStream_t stream = stream_of(call.context);
  const std::span<std::byte> out = call.outputs[0];
  if (has_shape(call, 0, 0, 1)) {
    check(cudaMemsetAsync(out.data(), 1, out.size(), stream), "measuring the limit");
  } else if (has_shape(call, 1, 1, 1)) {
    check(cudaMemcpyAsync(out.data(), call.inputs[0].data(), out.size(), cudaMemcpyDeviceToDevice,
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

void launch_watch(std::span<const std::byte* const> lines, WatchedLines* to, cudaStream_t stream) {
  if (lines.empty()) return;
  ULPGATE_BUILD::CopyLines body{.to = to};
  std::copy(lines.begin(), lines.end(), body.lines.begin());
  ULPGATE_BUILD::launch({lines.size(), ULPGATE_BUILD::CopyLines::kWords}, body, stream);
}

std::vector<detail::ErasedKernel> limit_loops() {
  return {ULPGATE_BUILD::move_by_kernel, ULPGATE_BUILD::move_by_runtime};
}

int oldest_built_architecture() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

int built_cccl_version() { return CUB_VERSION; }

}  // namespace ulpgate::gpu
