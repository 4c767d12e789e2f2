#include "validate/numbers/random.h"

#include <cmath>
#include <numbers>

namespace ulpgate {
namespace {

// From the basic operations alone, which IEEE 754 fixes to the bit. Good to about 1e-11.
double portable_log(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent) * std::numbers::sqrt2;
  const double z = (fraction - 1) / (fraction + 1);
  const double z2 = z * z;
  const double atanh =
      z * (1 + z2 * (1. / 3 + z2 * (1. / 5 + z2 * (1. / 7 + z2 * (1. / 9 + z2 * (1. / 11))))));
  return 2 * atanh + (exponent - 0.5) * std::numbers::ln2;
}

}  // namespace

// Marsaglia's polar method, which gives two at a time.
double Random::normal() {
  if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
  const auto coordinate = [this] {
    return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63;
  };
  while (true) {
    const double u = coordinate();
    const double v = coordinate();
    const double square = u * u + v * v;
    if (square >= 1 || square == 0) continue;
    const double scale = std::sqrt(std::abs(2 * portable_log(square) / square));
    spare_normal_ = v * scale;
    return u * scale;
  }
}

}  // namespace ulpgate
