#include "impl_cpu/warm_up.h"

#include <cstring>

#include "impl_common/call_shapes.h"
#include "impl_cpu/limit_loops.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {
namespace {

void touch_lines(const detail::Call& call) {
  for (const std::span<const std::byte> input : call.inputs) {
    const volatile std::byte* const bytes = input.data();
    for (std::size_t i = 0; i < input.size(); i += kLineBytes) {
      [[maybe_unused]] const std::byte read = bytes[i];
    }
  }
  for (const std::span<std::byte> output : call.outputs) {
    volatile std::byte* const bytes = output.data();
    for (std::size_t i = 0; i < output.size(); i += kLineBytes) bytes[i] = std::byte{bytes[i]};
  }
}

void copy_inputs(const Inputs& from, const Inputs& to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!from[i].empty())
      std::memcpy(const_cast<std::byte*>(to[i].data()), from[i].data(), from[i].size());
  }
}

}  // namespace

void wake_cores(std::span<const detail::Call> calls, int threads, std::chrono::nanoseconds idle) {
  static const detail::ErasedKernel move = limit_loops().front();
  const auto until = std::chrono::steady_clock::now() +
                     std::min<std::chrono::nanoseconds>(idle, std::chrono::milliseconds(2));
  while (std::chrono::steady_clock::now() < until) {
    for (detail::Call call : calls) {
      call.context.threads = threads;
      move(call);
    }
  }
}

void fill_caches(const Batch& batch, int threads) {
  // An operation's inputs need not be as long as the problem.
  const std::size_t n = std::max<std::size_t>(batch.n, 1);
  for_each_chunk(n, threads, [&](Chunk chunk) {
    for (std::size_t i = 0; i < batch.calls.size(); ++i) {
      copy_inputs(share_of({batch.staging->sources[i]}, chunk.begin, chunk.end, n).inputs,
                  share_of(batch.calls[i], chunk.begin, chunk.end, n).inputs);
    }
    // Afterwards, and in a kernel's order, since the sources have passed through the caches too.
    constexpr std::size_t kStretch = 1024;
    for (const detail::Call& call : batch.calls) {
      for (std::size_t begin = chunk.begin; begin < chunk.end; begin += kStretch) {
        touch_lines(share_of(call, begin, std::min(chunk.end, begin + kStretch), n));
      }
    }
  });
}

}  // namespace ulpgate::cpu
