#pragma once

#include <span>
#include <vector>

#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {

// Memory that a worker will soon need, which a loop fetches a line at a time while it computes.
// Fetching many lines at once would stall the core for as long as reading them.
class Lookahead {
 public:
  template <class T>
  void add(std::span<T> range) {
    ranges_.push_back(std::as_bytes(range));
  }
  void clear() { ranges_.clear(); }

  // What a loop keeps in its registers.
  struct Cursor {
    const std::byte* at = nullptr;
    std::ptrdiff_t left = 0;
  };

  [[gnu::always_inline]] void fetch_a_line(Cursor& at) {
    if (at.left > 0) {
      __builtin_prefetch(at.at, 0, 2);
      at = {at.at + kLineBytes, at.left - static_cast<std::ptrdiff_t>(kLineBytes)};
    } else if (!ranges_.empty()) {
      at = {ranges_.back().data(), std::ssize(ranges_.back())};
      ranges_.pop_back();
    }
  }

  Cursor cursor;

 private:
  std::vector<std::span<const std::byte>> ranges_;
};

}  // namespace ulpgate::cpu
