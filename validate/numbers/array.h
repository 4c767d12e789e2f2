// Arrays whose element type is known only at run time. An element is its bit pattern; a complex
// one is read and written through its parts.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "core/host_memory.h"
#include "core/type_table.h"
#include "validate/numbers/blocks.h"
#include "validate/numbers/random.h"

namespace ulpgate {

// For a switch over the widths that fit a bit pattern.
[[noreturn]] inline void refuse_width() {
  throw std::logic_error("an element this wide is read through its parts");
}

class ArrayView {
 public:
  ArrayView() : ArrayView(Dtype::f32, {}) {}
  ArrayView(Dtype dtype, std::span<const std::byte> bytes)
      : dtype_(dtype), width_(size_of(dtype)), size_(bytes.size() / width_), data_(bytes.data()) {}

  [[nodiscard]] Dtype dtype() const { return dtype_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return {data_, size_ * width_}; }
  [[nodiscard]] ArrayView parts() const { return {part_of(dtype_), bytes()}; }
  [[nodiscard]] ArrayView slice(std::size_t begin, std::size_t count) const {
    return {dtype_, bytes().subspan(begin * width_, count * width_)};
  }

  // The same as `[i]`, for a loop that knows the width beforehand.
  template <std::size_t kWidth>
  [[nodiscard]] std::uint64_t at(std::size_t i) const {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    std::memcpy(&bits, data_ + i * kWidth, kWidth);
    return bits;
  }

  std::uint64_t operator[](std::size_t i) const {
    switch (width_) {
      case 1: return at<1>(i);
      case 2: return at<2>(i);
      case 4: return at<4>(i);
      case 8: return at<8>(i);
      default: refuse_width();
    }
  }

 private:
  Dtype dtype_;
  std::size_t width_;
  std::size_t size_;
  const std::byte* data_;
};

struct Array {
  Dtype dtype = Dtype::f32;
  std::vector<std::byte> bytes{};

  static Array zeros(Dtype dtype, std::size_t n) {
    return {dtype, zeroed_bytes(n * size_of(dtype))};
  }

  // Element i is element(i), called in order.
  template <class Element>
  static Array generate(Dtype dtype, std::size_t n, Element element) {
    Array array = zeros(dtype, n);
    array.fill(0, n, element);
    return array;
  }

  // The same, but called in any order and from several threads.
  template <class Element>
  static Array tabulate(Dtype dtype, std::size_t n, Element element) {
    Array array = zeros(dtype, n);
    for_each_block(n, [&](std::size_t begin, std::size_t end) { array.fill(begin, end, element); });
    return array;
  }

  // Each element is draw(random), and does not depend on the number of threads.
  template <class Draw>
  static Array draw(Dtype dtype, std::size_t n, std::uint64_t seed, Draw draw) {
    Array array = zeros(dtype, n);
    for_each_block(n, [&](std::size_t begin, std::size_t end) {
      Random random(scramble(seed) + begin);
      array.fill(begin, end, [&](std::size_t) { return draw(random); });
    });
    return array;
  }

  static Array of(Dtype dtype, const std::vector<std::uint64_t>& elements) {
    return generate(dtype, elements.size(), [&](std::size_t i) { return elements[i]; });
  }

  static Array copy_of(ArrayView view) {
    return {view.dtype(), {view.bytes().begin(), view.bytes().end()}};
  }

  static Array from_parts(Dtype dtype, Array parts) { return {dtype, std::move(parts.bytes)}; }

  [[nodiscard]] ArrayView view() const { return {dtype, bytes}; }
  [[nodiscard]] std::size_t size() const { return view().size(); }

  void append(ArrayView more) {
    bytes.insert(bytes.end(), more.bytes().begin(), more.bytes().end());
  }

  bool operator==(const Array&) const = default;

  template <class Element>
  void fill(std::size_t begin, std::size_t end, const Element& element) {
    switch (size_of(dtype)) {
      case 1: return fill_as<std::uint8_t>(begin, end, element);
      case 2: return fill_as<std::uint16_t>(begin, end, element);
      case 4: return fill_as<std::uint32_t>(begin, end, element);
      case 8: return fill_as<std::uint64_t>(begin, end, element);
      default: refuse_width();
    }
  }

 private:
  // On copies, since a store of bytes could change anything else, for all that the compiler knows.
  // In a file as large as a united one, the compiler would stop inlining a reference.
  template <class Bits, class Element>
  [[gnu::flatten]] void fill_as(std::size_t begin, std::size_t end, const Element element) {
    std::byte* const data = bytes.data();
    for (std::size_t i = begin; i < end; ++i) {
      const auto bits = static_cast<Bits>(element(i));
      std::memcpy(data + i * sizeof(Bits), &bits, sizeof(Bits));
    }
  }
};

using Views = std::vector<ArrayView>;

inline Views views_of(const std::vector<Array>& arrays) {
  Views views;
  views.reserve(arrays.size());
  for (const Array& array : arrays) views.push_back(array.view());
  return views;
}

inline bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace ulpgate
