// What a kernel is given beside its spans.
#pragma once

#include <array>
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

inline constexpr std::size_t kMostBuffers = 4;
inline constexpr std::size_t kMostParameters = 6;

// One call with its types erased. Each list is in the order that the operation declares, and its
// unused places are empty.
struct Call {
  std::array<std::span<const std::byte>, kMostBuffers> inputs{};
  std::array<std::span<std::byte>, kMostBuffers> outputs{};
  // A choice is the value of its enumerator.
  std::array<double, kMostParameters> parameters{};
  Context context{};

  template <class T>
  [[nodiscard]] std::span<const T> input(std::size_t i = 0) const {
    return {reinterpret_cast<const T*>(inputs[i].data()), inputs[i].size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<T> output(std::size_t i = 0) const {
    return {reinterpret_cast<T*>(outputs[i].data()), outputs[i].size() / sizeof(T)};
  }
  template <class Choice>
  [[nodiscard]] Choice choice(std::size_t i = 0) const {
    return static_cast<Choice>(static_cast<int>(parameters[i]));
  }
};

}  // namespace detail
}  // namespace ulpgate
