// What a kernel is given beside its spans.
#pragma once

#include <cstddef>
#include <span>

#include "ulpgate/types.h"

namespace ulpgate {

struct Ordering {
  Order order = Order::total;
  Direction direction = Direction::asc;
};

// Element i of a range is start + i * step.
struct Progression {
  double start = 0;
  double step = 1;
};

// A kernel is called with the floating-point mode already set, and must leave it alone.
struct Context {
  // As many bytes as `scratch_bytes` asked for, aligned to 256. They keep nothing between calls.
  std::span<std::byte> scratch{};
  // The size of the TBB arena that the kernel is called in.
  int threads = 1;
  // The stream to enqueue on; null on the CPU.
  void* stream = nullptr;
};

namespace detail {

// One call with its types erased.
struct Call {
  std::span<const std::byte> x{};
  // The second operand, which most operations lack.
  std::span<const std::byte> y{};
  std::span<std::byte> out{};
  Ordering ordering{};
  Progression progression{};
  Context context{};

  template <class T>
  [[nodiscard]] std::span<const T> x_as() const {
    return {reinterpret_cast<const T*>(x.data()), x.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<const T> y_as() const {
    return {reinterpret_cast<const T*>(y.data()), y.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<T> out_as() const {
    return {reinterpret_cast<T*>(out.data()), out.size() / sizeof(T)};
  }
};

}  // namespace detail
}  // namespace ulpgate
