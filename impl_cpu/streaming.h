// Non-temporal stores, which spare the memory a read of each line that is about to be overwritten.
// They win once the data has outgrown the caches, and lose before that.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace ulpgate::cpu {

// How much of the last cache a kernel can count on. Tests lower it, to reach the streaming paths
// with short arrays.
std::size_t& cache_bytes();

// `bytes` are all that a call reads and writes.
inline bool outgrows_cache(std::size_t bytes) { return bytes >= cache_bytes(); }

inline constexpr std::size_t kLineBytes = 64;

// While stores stream, the hardware alone does not fetch far enough ahead. Fetching past the end
// of an array does no harm.
[[gnu::always_inline]] inline void prefetch_ahead(const void* start, std::size_t bytes) {
  constexpr std::size_t kAhead = 2048;
  for (std::size_t i = 0; i < bytes; i += kLineBytes)
    __builtin_prefetch(static_cast<const std::byte*>(start) + kAhead + i);
}

// The same for a loop that computes much between its loads. A line comes to the second cache long
// before, and to the first just in time, so that few of the first's buffers wait on the memory.
[[gnu::always_inline]] inline void prefetch_in_stages(const void* start, std::size_t bytes) {
  for (std::size_t i = 0; i < bytes; i += kLineBytes) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + 8192 + i, 0, 2);
    __builtin_prefetch(static_cast<const std::byte*>(start) + 512 + i);
  }
}

// Half or twice as many lines do no better.
inline constexpr std::size_t kStagedBytes = 8 * kLineBytes;

// Streams kStagedBytes with the baseline's instructions. Both addresses are aligned to a line.
struct StreamLines {
  static constexpr std::size_t kBytes = kStagedBytes;

  [[gnu::always_inline]] void operator()(const void* from, void* to) const {
#ifdef __x86_64__
#pragma GCC unroll 32
    for (std::size_t i = 0; i < kStagedBytes / sizeof(__m128i); ++i) {
      _mm_stream_si128(static_cast<__m128i*>(to) + i,
                       _mm_load_si128(static_cast<const __m128i*>(from) + i));
    }
#else
    // Arm's cores notice whole lines being overwritten by themselves.
    std::memcpy(to, from, kStagedBytes);
#endif
  }
};

// Makes the streamed lines visible to other threads.
inline void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

// Has `fill(offset, stretch)` make all of `out`. For streaming, the stretches are a few lines of
// the first cache, which are then sent on; so any loop can stream, and is written only once.
template <class T, class Fill, class Send = StreamLines>
[[gnu::always_inline]] inline void write_stretches(std::span<T> out, bool stream, const Fill& fill,
                                                   Send send = {}) {
  alignas(kLineBytes) std::array<T, Send::kBytes / sizeof(T)> staged;
  for (std::size_t done = 0; done < out.size();) {
    std::span<T> stretch = out.subspan(done);
    const std::size_t to_line = -reinterpret_cast<std::uintptr_t>(stretch.data()) % kLineBytes;
    if (stream && stretch.size() >= staged.size() && to_line % sizeof(T) == 0) {
      stretch = to_line == 0 ? std::span<T>(staged) : stretch.first(to_line / sizeof(T));
    }
    fill(done, stretch);
    if (stretch.data() == staged.data()) send(staged.data(), &out[done]);
    done += stretch.size();
  }
  if (stream) finish_streaming();
}

}  // namespace ulpgate::cpu
