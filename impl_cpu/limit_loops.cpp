// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/limit_loops.h"

#include <cstring>

#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/limit_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

using Word = std::uint64_t;
using Words = hn::CappedTag<Word, 8>;

// Each step reads kReads vectors of each input and writes kWrites. `out` must be aligned to a
// vector.
template <std::size_t kReads, std::size_t kWrites, bool kStream, bool kHasY = false>
HWY_INLINE void move_vectors(const detail::Call& call) {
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

template <std::size_t kReads, std::size_t kWrites, bool kHasY>
void move_with(Stores stores, const detail::Call& call) {
  if (stores == Stores::cached) return move_vectors<kReads, kWrites, false, kHasY>(call);
  if (stores == Stores::streamed) return move_vectors<kReads, kWrites, true, kHasY>(call);
  const auto fill = [&call](std::size_t offset, std::span<std::byte> stretch) HWY_ATTR {
    const auto share_of = [&](std::span<const std::byte> input) {
      const auto share =
          input.subspan(offset * kReads / kWrites, stretch.size() * kReads / kWrites);
      prefetch_ahead(share.data(), share.size());
      return share;
    };
    move_vectors<kReads, kWrites, false, kHasY>(
        {share_of(call.x), kHasY ? share_of(call.y) : call.y, stretch});
  };
  write_stretches(call.out, true, fill, StreamVectors{});
}

template <std::size_t kReads, std::size_t kWrites>
bool move_if_in_ratio(Stores stores, const detail::Call& call) {
  if (call.out.empty() || call.x.size() * kWrites != call.out.size() * kReads) return false;
  // No operation on two arrays widens them.
  constexpr bool kMayHaveY = kReads >= kWrites;
  (call.y.empty() ? move_with<kReads, kWrites, false>
                  : move_with<kReads, kWrites, kMayHaveY>)(stores, call);
  return true;
}

void move_bytes(Stores stores, const detail::Call& call) {
  const bool moved = move_if_in_ratio<0, 1>(stores, call) || move_if_in_ratio<1, 1>(stores, call) ||
                     move_if_in_ratio<2, 1>(stores, call) || move_if_in_ratio<4, 1>(stores, call) ||
                     move_if_in_ratio<8, 1>(stores, call) || move_if_in_ratio<1, 2>(stores, call) ||
                     move_if_in_ratio<1, 4>(stores, call) || move_if_in_ratio<1, 8>(stores, call);
  if (!moved) read_vectors(call.x_as<Word>());
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(move_bytes);

namespace {

template <Stores kStores>
void move(const detail::Call& call) {
  HWY_DYNAMIC_DISPATCH(move_bytes)(kStores, call);
}

// The C library has string instructions that beat vectors at some sizes.
void move_by_library(const detail::Call& call) {
  if (call.x.empty()) {
    std::memset(call.out.data(), 1, call.out.size());
  } else if (call.x.size() == call.out.size() && call.y.empty()) {
    std::memcpy(call.out.data(), call.x.data(), call.out.size());
  } else {
    move<Stores::cached>(call);
  }
}

// Chunks are cut in the smaller buffer's bytes, which keeps the ratio and the alignment in each.
detail::ErasedKernel on_all_threads(void (*loop)(const detail::Call&)) {
  return [loop](detail::Call call) {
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
      loop({share_of(call.x), share_of(call.y), share_of(call.out)});
    });
  };
}

}  // namespace

std::vector<detail::ErasedKernel> limit_loops() {
  // The last is for a short input, which is moved faster than another thread can be asked.
  return {on_all_threads(move<Stores::cached>), on_all_threads(move<Stores::streamed>),
          on_all_threads(move<Stores::staged>), on_all_threads(move_by_library),
          move<Stores::cached>};
}

}  // namespace ulpgate::cpu
#endif
