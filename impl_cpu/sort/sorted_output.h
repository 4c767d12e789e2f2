#pragma once

#include <array>
#include <utility>

#include "impl_cpu/sort/key_job.h"

namespace ulpgate::cpu {

// Collects sorted keys, in order, since a call of `write` for each few would cost too much.
template <class Key, std::size_t kRoom>
class SortedOutput {
 public:
  SortedOutput(const WriteKeys<Key>& write, std::size_t position)
      : write_(write), position_(position) {}

  // For kRoom keys, of which `keep` then takes the first so many.
  [[nodiscard]] Key* room() { return &keys_[count_]; }
  void keep(std::size_t count) {
    count_ += count;
    if (count_ >= kBatchLength) flush();
  }

  void put(std::span<const Key> keys) {
    flush();
    write_(position_, keys);
    position_ += keys.size();
  }

  [[gnu::always_inline]] void put_copies(Key key, std::size_t count) {
    while (count > 0) {
      const std::size_t part = std::min(count, kBatchLength - count_);
      std::fill_n(room(), part, key);
      keep(part);
      count -= part;
    }
  }

  void flush() {
    if (count_ == 0) return;
    write_(position_, std::span(keys_).first(count_));
    position_ += std::exchange(count_, 0);
  }

 private:
  static constexpr std::size_t kBatchLength = 1024;

  const WriteKeys<Key>& write_;
  std::size_t position_;
  std::size_t count_ = 0;
  alignas(64) std::array<Key, kBatchLength + kRoom> keys_;
};

}  // namespace ulpgate::cpu
