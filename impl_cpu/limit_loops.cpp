// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/limit_loops.h"

#include <cstring>

#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/limit_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Word = std::uint64_t;
using Words = hn::CappedTag<Word, 8>;

// Each step reads kReads vectors of each input and writes kWrites. `out` must be aligned to a
// vector.
template <std::size_t kReads, std::size_t kWrites, bool kStream, bool kHasY = false>
void move_vectors(const detail::Call& call) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t step_bytes = kWrites * lanes * sizeof(Word);
  const std::size_t steps = call.out.size() / step_bytes;
  const Word* x = call.x_as<Word>().data();
  const Word* y = call.y_as<Word>().data();
  Word* to = call.out_as<Word>().data();
  // Not one repeated byte, or the compiler would call memset.
  const auto pattern = hn::Set(tag, 0x0123'4567'89ab'cdef);
#pragma GCC unroll 4
  for (std::size_t step = 0; step < steps; ++step) {
    auto value = pattern;
    if (kStream && step * kReads * lanes * sizeof(Word) % kLineBytes == 0) {
      prefetch_ahead(x + step * kReads * lanes, kReads * lanes * sizeof(Word));
      if constexpr (kHasY) prefetch_ahead(y + step * kReads * lanes, kReads * lanes * sizeof(Word));
    }
    for (std::size_t read = 0; read != kReads; ++read) {
      const std::size_t at = (step * kReads + read) * lanes;
      value = hn::Xor(value, hn::LoadU(tag, x + at));
      if constexpr (kHasY) value = hn::Xor(value, hn::LoadU(tag, y + at));
    }
    for (std::size_t write = 0; write != kWrites; ++write, to += lanes) {
      if constexpr (kStream) {
        hn::Stream(value, tag, to);
      } else {
        hn::Store(value, tag, to);
      }
    }
  }
  if constexpr (kStream) finish_streaming();
  if (call.out.size() % step_bytes != 0) std::memset(to, 0, call.out.size() % step_bytes);
}

// For a reduction, whose output is too small to count.
void read_vectors(std::span<const Word> x) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto even = hn::Zero(tag);
  auto odd = hn::Zero(tag);
#pragma GCC unroll 2
  for (std::size_t i = 0; i + 2 * lanes <= x.size(); i += 2 * lanes) {
    even = hn::Xor(even, hn::LoadU(tag, &x[i]));
    odd = hn::Xor(odd, hn::LoadU(tag, &x[i + lanes]));
  }
  [[maybe_unused]] const volatile Word kept = hn::GetLane(hn::SumOfLanes(tag, hn::Xor(even, odd)));
}

template <std::size_t kReads, std::size_t kWrites, bool kStream>
bool move_if_in_ratio(const detail::Call& call) {
  if (call.out.empty() || call.x.size() * kWrites != call.out.size() * kReads) return false;
  if (call.y.empty()) {
    move_vectors<kReads, kWrites, kStream>(call);
  } else {
    move_vectors<kReads, kWrites, kStream, true>(call);
  }
  return true;
}

template <bool kStream>
void move_in_proportion(const detail::Call& call) {
  const bool moved =
      move_if_in_ratio<0, 1, kStream>(call) || move_if_in_ratio<1, 1, kStream>(call) ||
      move_if_in_ratio<2, 1, kStream>(call) || move_if_in_ratio<4, 1, kStream>(call) ||
      move_if_in_ratio<8, 1, kStream>(call) || move_if_in_ratio<1, 2, kStream>(call) ||
      move_if_in_ratio<1, 4, kStream>(call) || move_if_in_ratio<1, 8, kStream>(call);
  if (!moved) read_vectors(call.x_as<Word>());
}

void move_bytes(const detail::Call& call, bool stream) {
  return stream ? move_in_proportion<true>(call) : move_in_proportion<false>(call);
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(move_bytes);

namespace {

void move_cached(const detail::Call& call) { HWY_DYNAMIC_DISPATCH(move_bytes)(call, false); }
void move_streamed(const detail::Call& call) { HWY_DYNAMIC_DISPATCH(move_bytes)(call, true); }

// The C library has string instructions that beat vectors at some sizes.
void move_by_library(const detail::Call& call) {
  if (call.x.empty()) {
    std::memset(call.out.data(), 1, call.out.size());
  } else if (call.x.size() == call.out.size() && call.y.empty()) {
    std::memcpy(call.out.data(), call.x.data(), call.out.size());
  } else {
    move_cached(call);
  }
}

// Chunks are cut in the smaller buffer's bytes, which keeps the ratio and the alignment in each.
detail::ErasedKernel on_all_threads(void (*move)(const detail::Call&)) {
  return [move](detail::Call call) {
    constexpr std::size_t kLargestRatio = 8;
    if (call.x.size() > kLargestRatio * call.out.size()) call.out = {};
    const std::size_t x = call.x.size();
    const std::size_t out = call.out.size();
    const std::size_t units = x == 0 || out == 0 ? x + out : std::min(x, out);
    if (units == 0) return;
    for_each_chunk(units, call.context.threads, [&](Chunk chunk) {
      const auto share_of = [&](auto buffer) {
        const std::size_t scale = buffer.size() / units;
        return buffer.subspan(chunk.begin * scale, (chunk.end - chunk.begin) * scale);
      };
      move({share_of(call.x), share_of(call.y), share_of(call.out)});
    });
  };
}

}  // namespace

std::vector<detail::ErasedKernel> limit_loops() {
  // The last is for a short input, which is moved faster than another thread can be asked.
  return {on_all_threads(move_cached), on_all_threads(move_streamed),
          on_all_threads(move_by_library), move_cached};
}

}  // namespace ulpgate::cpu
#endif
