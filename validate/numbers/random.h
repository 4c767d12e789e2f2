// Random numbers that are the same on every platform, which <random>'s distributions and the C
// library's logarithm are not.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace ulpgate {

// The output function of SplitMix64.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58'476d'1ce4'e5b9;
  x = (x ^ (x >> 27)) * 0x94d0'49bb'1331'11eb;
  return x ^ (x >> 31);
}

// Of a normal number, from the basic operations alone, which IEEE 754 fixes to the bit. Good to
// about 1e-11.
constexpr double portable_log(double x) {
  constexpr std::uint64_t kOneHalf = 1022;
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const auto exponent = static_cast<int>((bits >> 52) - kOneHalf);
  const double fraction =
      std::bit_cast<double>(bits << 12 >> 12 | kOneHalf << 52) * std::numbers::sqrt2;
  const double z = (fraction - 1) / (fraction + 1);
  const double z2 = z * z;
  const double atanh =
      z * (1 + z2 * (1. / 3 + z2 * (1. / 5 + z2 * (1. / 7 + z2 * (1. / 9 + z2 * (1. / 11))))));
  return 2 * atanh + (exponent - 0.5) * std::numbers::ln2;
}

// A draw from the standard normal distribution, with its arithmetic still to do. A loop that does
// only that, for many, is faster.
struct PendingNormal {
  double coordinate = 0;
  double square = 0;

  [[nodiscard]] double value() const {
    return coordinate * std::sqrt(std::abs(2 * portable_log(square) / square));
  }
};

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e37'79b9'7f4a'7c15); }

  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(__uint128_t{bits()} * bound >> 64);
  }

  // Marsaglia's polar method, which gives two at a time.
  PendingNormal pending_normal() {
    if (spare_.square != 0) return std::exchange(spare_, {});
    while (true) {
      const double u = coordinate();
      const double v = coordinate();
      const double square = u * u + v * v;
      if (square >= 1 || square == 0) continue;
      spare_ = {v, square};
      return {u, square};
    }
  }

  double normal() { return pending_normal().value(); }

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
  double coordinate() { return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63; }

  std::uint64_t state_;
  PendingNormal spare_;
};

}  // namespace ulpgate
