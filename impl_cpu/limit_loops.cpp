// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/limit_loops.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "impl_common/call_shapes.h"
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

// What the fused loops move: up to three inputs of one size, and one output.
struct Streams {
  std::array<const std::byte*, 3> inputs;
  std::span<std::byte> out;
};

// Each step reads kReads vectors of each input and writes kWrites. `out` must be aligned to a
// vector.
template <std::size_t kInputs, std::size_t kReads, std::size_t kWrites, bool kStream>
HWY_INLINE void move_vectors(const Streams& streams) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t step_bytes = kWrites * lanes * sizeof(Word);
  const std::size_t size = streams.out.size();
  const std::size_t steps = size / step_bytes;
  const auto inputs = streams.inputs;
  auto* to = reinterpret_cast<Word*>(streams.out.data());
  // Not one repeated byte, or the compiler would call memset.
  const auto pattern = hn::Set(tag, 0x0123'4567'89ab'cdef);
#pragma GCC unroll 4
  for (std::size_t step = 0; step < steps; ++step) {
    auto value = pattern;
    const std::size_t at = step * kReads * lanes;
#pragma GCC unroll 3
    for (std::size_t i = 0; i != kInputs; ++i) {
      const Word* from = reinterpret_cast<const Word*>(inputs[i]) + at;
      if (kStream && at * sizeof(Word) % kLineBytes == 0) {
        prefetch_ahead(from, kReads * lanes * sizeof(Word));
      }
      for (std::size_t read = 0; read != kReads; ++read) {
        value = hn::Xor(value, hn::LoadU(tag, from + read * lanes));
      }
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
  if (size % step_bytes != 0) std::memset(to, 0, size % step_bytes);
}

HWY_INLINE Word fold_vectors(std::span<const Word> x) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto even = hn::Zero(tag);
  auto odd = hn::Zero(tag);
#pragma GCC unroll 2
  for (std::size_t i = 0; i + 2 * lanes <= x.size(); i += 2 * lanes) {
    even = hn::Xor(even, hn::LoadU(tag, &x[i]));
    odd = hn::Xor(odd, hn::LoadU(tag, &x[i + lanes]));
  }
  // GCC sums AVX-512's lanes as signed integers, which may overflow.
  std::array<Word, hn::MaxLanes(Words())> words{};
  hn::StoreU(hn::Xor(even, odd), tag, words.data());
  Word folded = 0;
  for (const Word word : words) folded ^= word;
  return folded;
}

// For any buffers: a stretch of each in turn, so that reads and writes overlap as in a kernel.
void move_every_buffer(Stores stores, const detail::Call& call) {
  constexpr std::size_t kStretch = std::size_t{16} << 10;
  const std::size_t units = largest_of(call);
  const auto is_long = [](auto buffer) { return buffer.size() > kStretch; };
  const bool interleaves = std::count_if(call.inputs.begin(), call.inputs.end(), is_long) +
                               std::count_if(call.outputs.begin(), call.outputs.end(), is_long) >
                           1;
  const std::size_t stretch = interleaves ? kStretch : units;
  for (std::size_t begin = 0; begin < units; begin += stretch) {
    const detail::Call share = share_of(call, begin, std::min(units, begin + stretch), units);
    Word folded = 0;
    for (std::size_t i = 0; i < detail::kMostBuffers; ++i) {
      if (!share.inputs[i].empty()) folded ^= fold_vectors(share.input<Word>(i));
    }
    [[maybe_unused]] const volatile Word kept = folded;
    for (const std::span<std::byte> out : share.outputs) {
      if (out.empty()) continue;
      stores == Stores::cached ? move_vectors<0, 0, 1, false>({{}, out})
                               : move_vectors<0, 0, 1, true>({{}, out});
      std::memcpy(out.data(), &folded, std::min(out.size(), sizeof(Word)));
    }
  }
}

// Whether one fused loop of this shape moves all of the call's bytes, in which case it has.
template <std::size_t kInputs, std::size_t kReads, std::size_t kWrites>
bool move_if_shaped(Stores stores, const detail::Call& call) {
  if (!has_shape(call, kInputs, kReads, kWrites)) return false;
  const Streams whole{{call.inputs[0].data(), call.inputs[1].data(), call.inputs[2].data()},
                      call.outputs[0]};
  const auto fill = [&whole](std::size_t offset, std::span<std::byte> stretch) HWY_ATTR {
    Streams part{whole.inputs, stretch};
    for (std::size_t i = 0; i != kInputs; ++i) {
      part.inputs[i] += offset * kReads / kWrites;
      prefetch_ahead(part.inputs[i], stretch.size() * kReads / kWrites);
    }
    move_vectors<kInputs, kReads, kWrites, false>(part);
  };
  switch (stores) {
    case Stores::cached: move_vectors<kInputs, kReads, kWrites, false>(whole); break;
    case Stores::streamed: move_vectors<kInputs, kReads, kWrites, true>(whole); break;
    case Stores::staged: write_stretches(whole.out, true, fill, StreamVectors<>{}); break;
  }
  return true;
}

template <std::size_t kInputs>
bool move_if_narrowed(Stores stores, const detail::Call& call) {
  return move_if_shaped<kInputs, 1, 1>(stores, call) ||
         move_if_shaped<kInputs, 2, 1>(stores, call) ||
         move_if_shaped<kInputs, 4, 1>(stores, call) || move_if_shaped<kInputs, 8, 1>(stores, call);
}

void move_bytes(Stores stores, const detail::Call& whole) {
  // A second output as small as the scales of `quantize` is no reason to do without a fused loop.
  detail::Call call = whole;
  if (16 * call.outputs[1].size() <= call.outputs[0].size())
    std::ranges::fill(std::exchange(call.outputs[1], {}), std::byte{1});
  const bool moved = move_if_shaped<0, 0, 1>(stores, call) || move_if_narrowed<1>(stores, call) ||
                     move_if_narrowed<2>(stores, call) || move_if_shaped<3, 1, 1>(stores, call) ||
                     move_if_shaped<1, 1, 2>(stores, call) ||
                     move_if_shaped<1, 1, 4>(stores, call) || move_if_shaped<1, 1, 8>(stores, call);
  if (!moved) move_every_buffer(stores, call);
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
  const std::span<std::byte> out = call.outputs[0];
  if (has_shape(call, 0, 0, 1)) {
    std::memset(out.data(), 1, out.size());
  } else if (has_shape(call, 1, 1, 1)) {
    std::memcpy(out.data(), call.inputs[0].data(), out.size());
  } else {
    move<Stores::cached>(call);
  }
}

// Chunks are cut in the bytes of the smallest buffer that counts, which keeps the buffers' ratios.
detail::ErasedKernel on_all_threads(void (*loop)(const detail::Call&)) {
  return [loop](const detail::Call& call) {
    constexpr std::size_t kLargestRatio = 8;
    const std::size_t largest = largest_of(call);
    std::size_t units = largest;
    for_each_size(call, [&](std::size_t size) {
      if (size * kLargestRatio >= largest) units = std::min(units, size);
    });
    for_each_chunk(units, call.context.threads, [&](Chunk chunk) {
      loop(chunk.end - chunk.begin == units ? call : share_of(call, chunk.begin, chunk.end, units));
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
