// What the tuned sorts are asked to do. They never see a float: keys are made and unmade a cached
// stretch at a time, which saves two passes over memory and keeps each to two instantiations.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>

#include "impl_cpu/caches.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {

// Both take the position of the stretch, and are called from several threads at once.
template <class Key>
using ReadKeys = std::function<void(std::size_t, std::span<Key>)>;
template <class Key>
using WriteKeys = std::function<void(std::size_t, std::span<const Key>)>;

template <class Key>
struct JobMemory {
  // Two arrays as long as the input. `write` may write to `first`, and `read` read from `second`.
  std::span<Key> first;
  std::span<Key> second;
  // The same number of bytes for each of worker_count() workers.
  std::span<std::byte> workspaces;
  int threads;
};

// Key is uint32_t or uint64_t.
template <class Key>
struct KeyJob : JobMemory<Key> {
  ReadKeys<Key> read;
  WriteKeys<Key> write;
  // The memory that `read` reads, which a sort may fetch ahead of it.
  std::span<const std::byte> source;
};

// More than the threads, where that keeps a worker's counts within 32 bits.
constexpr std::size_t worker_count(std::size_t n, int threads) {
  return std::max(chunk_count(n, threads), (n >> 31) + 1);
}

// A core's own.
inline std::size_t second_cache_bytes() {
  static const std::size_t bytes = data_caches()[data_caches().size() > 1 ? 1 : 0];
  return std::clamp<std::size_t>(cache_bytes(), 1, bytes);
}

// A pass that only counts or copies is over before another core could fetch its share, unless
// that is too long for this one's cache anyway.
inline int threads_for_a_pass(std::size_t bytes, int threads) {
  return static_cast<int>(
      std::clamp<std::size_t>(bytes / second_cache_bytes(), 1, static_cast<std::size_t>(threads)));
}

template <class Body>
void for_each_worker(std::size_t n, int threads, const Body& body) {
  for_each_chunk(n, static_cast<int>(worker_count(n, threads)), body);
}

// Hands out aligned parts of scratch memory. Without any, it only adds up their sizes.
class Carver {
 public:
  explicit Carver(std::span<std::byte> memory = {}) : memory_(memory) {}

  template <class T>
  std::span<T> take(std::size_t count) {
    const std::size_t start = used_;
    used_ += (count * sizeof(T) + 63) / 64 * 64;
    if (memory_.empty()) return {};
    return {reinterpret_cast<T*>(memory_.subspan(start, used_ - start).data()), count};
  }

  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  std::span<std::byte> memory_;
  std::size_t used_ = 0;
};

// Keys that are read into the first cache at a time.
inline constexpr std::size_t kStretch = 512;

template <class Body>
void for_each_stretch(Chunk chunk, const Body& body) {
  for (std::size_t begin = chunk.begin; begin < chunk.end; begin += kStretch) {
    body(begin, std::min(kStretch, chunk.end - begin));
  }
}

// The work on a stretch makes no loads from memory, so the hardware would not fetch the next in
// time.
template <class T>
void prefetch_stretch_after(std::span<const T> all, std::size_t end, std::size_t count = kStretch) {
  for (std::size_t i = end; i < std::min(all.size(), end + std::min(count, kStretch));
       i += 64 / sizeof(T))
    __builtin_prefetch(&all[i]);
}

template <class Key>
ReadKeys<Key> reader_of(std::span<const Key> keys) {
  return [keys](std::size_t begin, std::span<Key> to) {
    if (&keys[begin] != to.data()) std::copy_n(&keys[begin], to.size(), to.begin());
    prefetch_stretch_after(keys, begin + to.size(), to.size());
  };
}

template <class Key>
WriteKeys<Key> writer_to(std::span<Key> keys) {
  return [to = keys.data()](std::size_t begin, std::span<const Key> from) {
    if (from.data() != to + begin) std::memmove(to + begin, from.data(), from.size_bytes());
  };
}

}  // namespace ulpgate::cpu
