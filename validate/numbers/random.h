// Random numbers that are the same on every platform, which <random>'s distributions and the C
// library's logarithm are not.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace ulpgate {

// The output function of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58'476d'1ce4'e5b9;
  x = (x ^ (x >> 27)) * 0x94d0'49bb'1331'11eb;
  return x ^ (x >> 31);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e37'79b9'7f4a'7c15); }

  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(__uint128_t{bits()} * bound >> 64);
  }

  // The standard normal distribution.
  double normal();

  template <class T>
  const T& pick(const std::vector<T>& values) {
    return values[below(values.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& values) {
    for (std::size_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
  std::optional<double> spare_normal_;
};

}  // namespace ulpgate
