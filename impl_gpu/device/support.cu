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

  portable::array<const std::byte*, kMostWatched> lines{};
  std::uint64_t* to = nullptr;

  __device__ void operator()(Thread thread) const {
    to[thread.block * kWords + thread.index] =
        reinterpret_cast<const std::uint64_t*>(lines[thread.block])[thread.index];
  }
};

// Each byte that is read has a say in what is written, or its load would be dropped.
template <class To>
struct FoldBytes {
  template <class From>
  __device__ To operator()(From x, From y = 0) const {
    To folded = 0;
#pragma unroll
    for (std::size_t at = 0; at < sizeof(From); at += sizeof(To))
      folded ^= static_cast<To>((x ^ y) >> 8 * at);
    return folded;
  }
};

// For any buffers: a thread moves the packs at the same places in each that reaches so far.
struct MoveEveryBuffer {
  using Item = Pack<std::uint64_t, 2>;
  static constexpr std::size_t kTile = kInFlight * kBlockThreads;

  portable::array<portable::span<const Item>, detail::kMostBuffers> inputs{};
  portable::array<portable::span<Item>, detail::kMostBuffers> outputs{};
  std::byte* first_output = nullptr;

  __device__ void operator()(Thread thread) const {
    const std::size_t first = thread.block * kTile + thread.index;
    std::uint64_t folded = 0;
#pragma unroll
    for (const portable::span<const Item> input : inputs) {
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const std::size_t i = first + k * kBlockThreads;
        const Item loaded = i < input.size() ? input[i] : Item{};
        folded ^= loaded.lanes[0] ^ loaded.lanes[1];
      }
    }
#pragma unroll
    for (const portable::span<Item> output : outputs) {
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const std::size_t i = first + k * kBlockThreads;
        if (i < output.size()) output[i] = Item{{folded, folded}};
      }
    }
    // All but never true, which the compiler cannot know. It keeps the loads of a reduction.
    if (folded == 0x0123'4567'89ab'cdef && first_output != nullptr) *first_output = std::byte{1};
  }
};

// Whether the call's buffers are to each other as those of a formula from `From` to `To`, in which
// case they have been moved as its would be. The last few bytes, short of an element, are left.
template <class From, class To>
bool move_if_shaped(const detail::Call& call) {
  const From* x = call.input<From>(0).data();
  cudaStream_t stream = stream_of(call.context);
  if (has_shape(call, 1, sizeof(From), sizeof(To))) {
    map_elements(x, call.output<To>(), FoldBytes<To>{}, stream);
    return true;
  }
  if (!has_shape(call, 2, sizeof(From), sizeof(To))) return false;
  map_pairs(x, call.input<From>(1).data(), call.output<To>(), FoldBytes<To>{}, stream);
  return true;
}

void move_by_kernel(const detail::Call& call) {
  using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;
  if (has_shape(call, 0, 0, 1)) {
    return tabulate(call.output<uint32_t>(), FoldBytes<uint32_t>{}, stream_of(call.context));
  }
  if (move_if_shaped<uint32_t, uint32_t>(call) || move_if_shaped<uint32_t, uint16_t>(call) ||
      move_if_shaped<uint32_t, uint8_t>(call) || move_if_shaped<uint64_t, uint8_t>(call) ||
      move_if_shaped<uint16_t, uint32_t>(call) || move_if_shaped<uint8_t, uint32_t>(call) ||
      move_if_shaped<uint8_t, uint64_t>(call)) {
    return;
  }
  using Item = MoveEveryBuffer::Item;
  MoveEveryBuffer body;
  if (!call.outputs[0].empty()) body.first_output = call.outputs[0].data();
  for (std::size_t i = 0; i < detail::kMostBuffers; ++i) {
    body.inputs[i] = {call.input<Item>(i).data(), call.input<Item>(i).size()};
    body.outputs[i] = {call.output<Item>(i).data(), call.output<Item>(i).size()};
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
  ULPGATE_BUILD::CopyLines body{.to = reinterpret_cast<std::uint64_t*>(to)};
  std::copy(lines.begin(), lines.end(), body.lines.begin());
  ULPGATE_BUILD::launch({lines.size(), ULPGATE_BUILD::CopyLines::kWords}, body, stream);
}

std::vector<detail::ErasedKernel> limit_loops() {
  return {ULPGATE_BUILD::move_by_kernel, ULPGATE_BUILD::move_by_runtime};
}

int oldest_built_architecture() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

int built_cccl_version() { return CUB_VERSION; }

}  // namespace ulpgate::gpu
