#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

#include "impl_gpu/build.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// The bytes that Scratch::take uses for a part of this size.
constexpr std::size_t padded(std::size_t bytes) { return (bytes + 255) / 256 * 256; }

struct TooLittleScratch : std::length_error {
  explicit TooLittleScratch(std::size_t bytes)
      : std::length_error("the scratch memory is too small"), wanted(bytes) {}
  std::size_t wanted;
};

// Hands out a kernel's scratch memory in aligned parts.
class Scratch {
 public:
  explicit Scratch(const Context& context) : left_(context.scratch) {}

  template <class T>
  std::span<T> take(std::size_t count) {
    const std::size_t bytes = padded(count * sizeof(T));
    if (bytes > left_.size()) throw TooLittleScratch(bytes);
    const std::span<T> taken(reinterpret_cast<T*>(left_.data()), count);
    left_ = left_.subspan(bytes);
    return taken;
  }

  [[nodiscard]] std::span<std::byte> rest() const { return left_; }

 private:
  std::span<std::byte> left_;
};

// Stands for an array where a library only works out a size.
template <class T>
inline T untouched{};

// Calls `use` with a value of the type that `dtype` names.
template <class Use>
std::size_t with_float_type(Dtype dtype, Use use) {
  if (dtype == Dtype::f16) return use(f16{});
  if (dtype == Dtype::bf16) return use(bf16{});
  if (dtype == Dtype::f32) return use(float{});
  if (dtype == Dtype::f64) return use(double{});
  throw std::logic_error("a kernel was asked for the scratch of a type that it does not cover");
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
