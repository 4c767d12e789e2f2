// Our formula for each function. It has no guard, since it is included once for each kind of lanes:
// a CPU's vectors, or a GPU's scalars. What includes it has included coefficients.h and
// family.h, and has opened a namespace with `Lanes`, ULPGATE_ON_LANES and the operations
// on lanes.

template <class Float, class Fits = Coefficients<Float>>
class Formulas {
  using V = Lanes<Float>;
  using Word = BitsOf<Float>;

 public:
  // A subnormal result is rounded by an addition to a normal number. A multiplication that
  // underflows is slow, and masked input is full of -inf.
  ULPGATE_ON_LANES static V of(Exp op, V x) {
    constexpr int kLift = 2 * kFractionBits;
    constexpr Word kAnchor = Word{kLift + 1} << kFractionBits;
    const V normal = of_usual(op, at_least(all(-(kBias + kFractionBits + 2) * kLn2), x));
    const V lifted = with_bits(bits_of(normal) + word(Word{kLift} << kFractionBits));
    const V subnormal = with_bits(bits_of(lifted + with_bits(word(kAnchor))) - word(kAnchor));
    const V finite = choose(normal >= all(kLeastNormal), normal, subnormal);
    return choose(x <= all(kLogOfLargest), finite, at_least(all(kInfinity), x));
  }

  // Under the exponent of 1, a subnormal's bits are its value times 2^(kBias - 1), plus 1.
  ULPGATE_ON_LANES static V of(Log /*op*/, V x) {
    const auto is_small = x < all(kLeastNormal);
    const V one = only_if(is_small, all(1));
    const V value =
        log_of_normal(with_bits(bits_of(x) | bits_of(one)) - one,
                      choose(is_small, all(kWhole + 2 * kBias - 1), all(kWhole + kBias)));
    // The difference is far below any logarithm, unless x is inf or NaN.
    const V of_positive = at_least(value, x - all(kLargest));
    return nan_if(x < all(0), choose(x == all(0), all(-kInfinity), of_positive));
  }

  // (e^2a - 1) / (e^2a + 1), which does not cancel near zero.
  ULPGATE_ON_LANES static V of(Tanh /*op*/, V x) {
    const V size = at_most(all((kFractionBits + 4) * kLn2 / 2), magnitude(x));
    const auto [whole, rest] = reduce<kBias>(size + size);
    const V scale = power_of_two(whole);
    const V near_zero = mul_add(polynomial(Fits::expm1(), rest) * rest, rest, rest);
    const V less_one = mul_add(near_zero, scale, scale - all(1));
    return with_sign_of(x, less_one / (less_one + all(2)));
  }

  // The greatest argument gives the scale an infinite exponent, and so the result 0.
  ULPGATE_ON_LANES static V of(Sigmoid /*op*/, V x) {
    const V clamped =
        at_most(all((kBias + 1) * kLn2), at_least(all(-kSaturated * kLn2), all(0) - x));
    const auto [whole, rest] = reduce<kBias>(clamped);
    return all(1) / mul_add(exp_near_zero(rest), power_of_two(whole), all(1));
  }

  ULPGATE_ON_LANES static V of(Silu /*op*/, V x) { return gated(x, x * all(-kLog2e)); }

  ULPGATE_ON_LANES static V of(GeluTanh /*op*/, V x) {
    constexpr double kScale =
        -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * std::numbers::log2e;
    return gated(x, x * mul_add(x * all(static_cast<Float>(kScale * 0.044715)), x,
                                all(static_cast<Float>(kScale))));
  }

  // The logarithm of the normal distribution's tail is smooth, and needs no division.
  ULPGATE_ON_LANES static V of(Gelu /*op*/, V x) {
    const V reach = all(Fits::kGeluReach);
    const auto [rest, scale] = split_exp2(polynomial(Fits::gelu(), at_most(reach, magnitude(x))));
    const V tail = rest * scale;
    return unless(x < all(-Fits::kGeluReach), x) * choose(x > all(0), all(1) - tail, tail);
  }

  // The unit is at least an ulp of 1, so the sum inside the logarithm may be rounded. Between like
  // infinities the gap is NaN, and nothing is added.
  ULPGATE_ON_LANES static V of(WideLogaddexp /*op*/, V x, V y) {
    const V gap = magnitude(x - y);
    const auto is_near = gap < all(kSaturated);
    const auto [rest, scale] = split_exp2(only_if(is_near, gap) * all(-kLog2e));
    const V tail = of_usual(Log{}, mul_add(rest, scale, all(1)));
    // NaN if either is.
    const V greater = choose(y <= all(kInfinity), at_least(y, x), y);
    return greater + only_if(is_near, tail);
  }

  // e^x for a softmax, whose bound has room for the rounding of the exponent, and for a zero in
  // place of what is subnormal. It holds for no x whose result overflows.
  ULPGATE_ON_LANES static V weight(V x) {
    const V clamped = at_least(all(-kBias * kLn2), x);
    const V whole = mul_add(clamped, all(kLog2e), rounder(kBias));
    const V rest = mul_add(clamped, all(kLog2e), rounder(kBias) - whole);
    return mul_add(polynomial(Fits::exp2(), rest), rest, all(1)) * power_of_two(whole);
  }

  // Shorter ways to the same bits, for an x that leaves the top bit of `unusual` clear. Integers do
  // not compete with the polynomial for a CPU's ports, as comparisons of floats do.
  ULPGATE_ON_LANES static auto unusual(Exp /*op*/, V x) {
    return bits_of(all((kBias - 2) * kLn2)) - bits_of(magnitude(x));
  }
  ULPGATE_ON_LANES static V of_usual(Exp /*op*/, V x) {
    const auto [whole, rest] = reduce<0>(x);
    return with_bits(bits_of(exp_near_zero(rest)) + bits_of(power_of_two(whole)));
  }

  ULPGATE_ON_LANES static auto unusual(Log /*op*/, V x) {
    return (bits_of(x) - bits_of(all(kLeastNormal))) | (bits_of(all(kLargest)) - bits_of(x));
  }
  ULPGATE_ON_LANES static V of_usual(Log /*op*/, V x) {
    return log_of_normal(x, all(kWhole + kBias));
  }

 private:
  using Limits = std::numeric_limits<Float>;
  static constexpr bool kIsWide = std::is_same_v<Float, double>;
  static constexpr int kFractionBits = Limits::digits - 1;
  static constexpr int kBias = Limits::max_exponent - 1;
  static constexpr Float kLeastNormal = Limits::min();
  static constexpr Float kLargest = Limits::max();
  static constexpr Float kInfinity = Limits::infinity();
  static constexpr Float kLn2 = std::numbers::ln2_v<Float>;
  static constexpr Float kLog2e = std::numbers::log2e_v<Float>;
  // Rounded down, as kLn2 is only in a double.
  static constexpr Float kLogOfLargest =
      (kBias + 1) * (kLn2 - (kIsWide ? 0 : Limits::epsilon() / 2));
  static constexpr Float kWhole = Word{1} << kFractionBits;
  // 2 to minus this is lost beside 1, and is far from subnormal.
  static constexpr Float kSaturated = 64;
  static constexpr Word kBitsOfOne = std::bit_cast<Word>(Float{1});
  static constexpr Word kBitsOfRoot = std::bit_cast<Word>(std::numbers::sqrt2_v<Float> / 2);

  struct Pair {
    V first;
    V second;
  };

  ULPGATE_ON_LANES static V all(Float value) { return in_each_lane(value); }
  ULPGATE_ON_LANES static auto word(Word value) { return in_each_lane(value); }
  // Adding this rounds to a whole number, and leaves that plus the offset in the low bits.
  ULPGATE_ON_LANES static V rounder(Float offset) { return all(kWhole + kWhole / 2 + offset); }
  ULPGATE_ON_LANES static V power_of_two(V whole) {
    return with_bits(shift_left<kFractionBits>(bits_of(whole)));
  }

  template <std::size_t kFrom = 0, std::size_t kCount>
  ULPGATE_ON_LANES static V polynomial(const portable::array<Float, kCount>& coefficients, V x) {
    if constexpr (kFrom + 1 == kCount) {
      return all(coefficients[kFrom]);
    } else {
      return mul_add(polynomial<kFrom + 1>(coefficients, x), x, all(coefficients[kFrom]));
    }
  }

  // x = n log 2 + rest, with n as `rounder` leaves it. The first part of log 2 is short enough that
  // n times it is exact, fused or not.
  template <int kOffset>
  ULPGATE_ON_LANES static Pair reduce(V x) {
    // NOLINTNEXTLINE(modernize-use-std-numbers)
    constexpr auto kLn2High = static_cast<Float>(kIsWide ? 0x1.62e42feep-1 : 0x1.62e4p-1);
    constexpr auto kLn2Low = static_cast<Float>(kIsWide ? 0x1.a39ef35793c76p-33 : 0x1.7f7d1cp-20);
    const V whole = mul_add(x, all(kLog2e), rounder(kOffset));
    const V n = whole - rounder(kOffset);
    if constexpr (std::is_same_v<Fits, RoughCoefficients>) {
      return {whole, mul_add(n, all(-kLn2), x)};
    } else {
      return {whole, mul_add(n, all(-kLn2Low), mul_add(n, all(-kLn2High), x))};
    }
  }

  // A square would underflow for a tiny argument, which can be slow. But without FMA, the result is
  // within an ulp only if what the sum with 1 loses is added back.
  ULPGATE_ON_LANES static V exp_near_zero(V rest) {
    const V curve = polynomial(Fits::exp(), rest);
    if constexpr (kFuses) {
      return mul_add(mul_add(curve, rest, all(1)), rest, all(1));
    } else {
      const V sum = all(1) + rest;
      return mul_add(curve, rest * rest, all(1) - sum + rest) + sum;
    }
  }

  // 2^exponent as a number near 1 and a power of two.
  ULPGATE_ON_LANES static Pair split_exp2(V exponent) {
    const V whole = exponent + rounder(kBias);
    const V rest = exponent - (whole - rounder(kBias));
    return {mul_add(polynomial(Fits::exp2(), rest), rest, all(1)), power_of_two(whole)};
  }

  // `zero` is kWhole plus the exponent field that stands for 2^0.
  ULPGATE_ON_LANES static V log_of_normal(V x, V zero) {
    const auto moved = bits_of(x) + word(kBitsOfOne - kBitsOfRoot);
    const V exponent = with_bits(shift_right<kFractionBits>(moved) | bits_of(all(kWhole))) - zero;
    const V f =
        with_bits((moved & word((Word{1} << kFractionBits) - 1)) + word(kBitsOfRoot)) - all(1);
    if constexpr (kIsWide) {
      const V s = f / (f + all(2));
      const V z = s * s;
      const V lost = neg_mul_add(z, polynomial(Fits::log(), z), f);
      return mul_add(exponent, all(kLn2), neg_mul_add(s, lost, f));
    } else {
      return mul_add(exponent, all(kLn2), mul_add(f * f, polynomial(Fits::log(), f), f));
    }
  }

  // x / (1 + 2^exponent). An activation's unit is taken at x, so the exponent's rounding is no
  // harm.
  ULPGATE_ON_LANES static V gated(V x, V exponent) {
    const auto [rest, scale] =
        split_exp2(at_most(all(kBias + 1), at_least(all(-kSaturated), exponent)));
    return at_least(all(-kLargest), x) / mul_add(rest, scale, all(1));
  }
};
