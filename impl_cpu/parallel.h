// How CPU kernels share work among the threads of the arena that they are called in.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <span>

#include "core/names.h"

namespace ulpgate::cpu {

struct Chunk {
  std::size_t index;
  std::size_t begin;
  std::size_t end;

  template <class T>
  [[nodiscard]] std::span<T> of(std::span<T> all) const {
    return all.subspan(begin, end - begin);
  }
};

// Below this, handing work to another thread costs more than doing it. The edge corpus has
// lengths on both sides of twice this.
inline constexpr std::size_t kSmallestChunk = std::size_t{1} << 14;

constexpr std::size_t chunk_count(std::size_t n, int threads) {
  return std::clamp<std::size_t>(n / kSmallestChunk, 1, static_cast<std::size_t>(threads));
}

void run_chunks(std::size_t n, std::size_t count, const std::function<void(Chunk)>& body);

// Calls `body` on at most one contiguous chunk of [0, n) per thread. Equal arguments give equal
// chunks, and each starts on a multiple of 64.
template <class Body>
void for_each_chunk(std::size_t n, int threads, const Body& body) {
  const std::size_t count = chunk_count(n, threads);
  if (count == 1) return body(Chunk{0, 0, n});
  run_chunks(n, count, std::cref(body));
}

// While one lives, every parallel chunk checks the floating-point mode of the thread that runs it.
class ChunkModeWatch {
 public:
  explicit ChunkModeWatch(Ftz expected);
  ~ChunkModeWatch();
  ChunkModeWatch(const ChunkModeWatch&) = delete;
  ChunkModeWatch& operator=(const ChunkModeWatch&) = delete;

  void check_this_thread();
  [[nodiscard]] bool held() const { return held_; }

 private:
  Ftz expected_;
  std::atomic<bool> held_ = true;
};

}  // namespace ulpgate::cpu
