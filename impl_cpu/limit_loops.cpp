// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/limit_loops.h"

#include <cstring>
#include <stdexcept>

#include "impl_cpu/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/limit_loops.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which it must follow.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// Each step reads kReads vectors and writes kWrites. `out` must be aligned to a vector.
template <std::size_t kReads, std::size_t kWrites, bool kStream>
void move_vectors(std::span<const std::byte> x, std::span<std::byte> out) {
  const hn::CappedTag<std::uint64_t, 8> tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t step_bytes = kWrites * lanes * sizeof(std::uint64_t);
  const std::size_t steps = out.size() / step_bytes;
  const auto* from = reinterpret_cast<const std::uint64_t*>(x.data());
  auto* to = reinterpret_cast<std::uint64_t*>(out.data());
  // Not one repeated byte, or the compiler would call memset.
  const auto pattern = hn::Set(tag, 0x0123'4567'89ab'cdef);
#pragma GCC unroll 4
  for (std::size_t step = 0; step < steps; ++step) {
    auto value = pattern;
    for (std::size_t read = 0; read != kReads; ++read, from += lanes) {
      value = hn::Xor(value, hn::LoadU(tag, from));
    }
    for (std::size_t write = 0; write != kWrites; ++write, to += lanes) {
      if constexpr (kStream) {
        hn::Stream(value, tag, to);
      } else {
        hn::Store(value, tag, to);
      }
    }
  }
  if constexpr (kStream) hwy::FlushStream();
  if (out.size() % step_bytes != 0) std::memset(to, 0, out.size() % step_bytes);
}

template <bool kStream>
void move_in_proportion(std::span<const std::byte> x, std::span<std::byte> out) {
  if (x.empty()) return move_vectors<0, 1, kStream>(x, out);
  if (x.size() == out.size()) return move_vectors<1, 1, kStream>(x, out);
  if (x.size() == 2 * out.size()) return move_vectors<2, 1, kStream>(x, out);
  if (x.size() == 4 * out.size()) return move_vectors<4, 1, kStream>(x, out);
  if (x.size() == 8 * out.size()) return move_vectors<8, 1, kStream>(x, out);
  if (2 * x.size() == out.size()) return move_vectors<1, 2, kStream>(x, out);
  if (4 * x.size() == out.size()) return move_vectors<1, 4, kStream>(x, out);
  throw std::logic_error("no limit loop for this ratio of input to output");
}

void move_bytes(std::span<const std::byte> x, std::span<std::byte> out, bool stream) {
  return stream ? move_in_proportion<true>(x, out) : move_in_proportion<false>(x, out);
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(move_bytes);

namespace {

using Mover = void (*)(std::span<const std::byte> x, std::span<std::byte> out);

void move_cached(std::span<const std::byte> x, std::span<std::byte> out) {
  HWY_DYNAMIC_DISPATCH(move_bytes)(x, out, false);
}

void move_streamed(std::span<const std::byte> x, std::span<std::byte> out) {
  HWY_DYNAMIC_DISPATCH(move_bytes)(x, out, true);
}

// The C library has string instructions that beat vectors at some sizes.
void move_by_library(std::span<const std::byte> x, std::span<std::byte> out) {
  if (x.empty()) {
    std::memset(out.data(), 1, out.size());
  } else if (x.size() == out.size()) {
    std::memcpy(out.data(), x.data(), out.size());
  } else {
    move_cached(x, out);
  }
}

// Chunks are cut in the smaller buffer's bytes, which keeps the ratio and the alignment in each.
detail::ErasedKernel on_all_threads(Mover move) {
  return [move](const detail::Call& call) {
    const std::size_t units =
        call.x.empty() ? call.out.size() : std::min(call.x.size(), call.out.size());
    if (units == 0) return;
    const std::size_t x_scale = call.x.size() / units;
    const std::size_t out_scale = call.out.size() / units;
    for_each_chunk(units, call.context.threads, [&](Chunk chunk) {
      const std::size_t count = chunk.end - chunk.begin;
      move(call.x.subspan(chunk.begin * x_scale, count * x_scale),
           call.out.subspan(chunk.begin * out_scale, count * out_scale));
    });
  };
}

}  // namespace

std::vector<detail::ErasedKernel> limit_loops() {
  // A short input is moved faster than another thread can be asked.
  const auto on_one_thread = [](const detail::Call& call) { move_cached(call.x, call.out); };
  return {on_all_threads(move_cached), on_all_threads(move_streamed),
          on_all_threads(move_by_library), on_one_thread};
}

}  // namespace ulpgate::cpu
#endif
