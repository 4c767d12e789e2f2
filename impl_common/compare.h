// Two ways to compare floats: as integer keys, and by float instructions, which under FTZ read
// subnormals as zero. Each turns an element into a value, and has the tests on such values.
#pragma once

#include "impl_common/rounding.h"
#include "ulpgate/signatures.h"

namespace ulpgate {

// Not `&&` and `||`, which would be branches.
ULPGATE_HOST_DEVICE constexpr bool both(bool a, bool b) {
  return (static_cast<int>(a) & static_cast<int>(b)) != 0;
}
ULPGATE_HOST_DEVICE constexpr bool either(bool a, bool b) {
  return (static_cast<int>(a) | static_cast<int>(b)) != 0;
}

template <class Float>
ULPGATE_HOST_DEVICE constexpr bool is_nan_value(Float x) {
  if constexpr (std::is_floating_point_v<Float>) {
    return portable::isnan(x);
  } else {
    return !(x == x);  // NOLINT(misc-redundant-expression): no isnan takes a GPU's half type.
  }
}

// The order `numeric` by float instructions.
template <class Float>
ULPGATE_HOST_DEVICE constexpr bool numeric_less(Float a, Float b) {
  return both(!(a >= b), !is_nan_value(a));
}

template <class T>
using KeyOf = std::make_signed_t<BitsOf<T>>;

// Signed, since AVX2 has no unsigned comparison. Outside `total` the zeros get one key.
template <Order kOrder, class T>
ULPGATE_HOST_DEVICE constexpr KeyOf<T> signed_key(T x) {
  using Key = KeyOf<T>;
  const auto sign = static_cast<Key>(bit_cast<Key>(x) >> (8 * sizeof(T) - 1));
  const auto total = static_cast<Key>(static_cast<Key>(magnitude_bits(x)) ^ sign);
  return kOrder == Order::total ? total : static_cast<Key>(total - sign);
}

template <Order kOrder>
struct ByKeys {
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool is_nan(T x) {
    return static_cast<KeyOf<T>>(magnitude_bits(x)) > static_cast<KeyOf<T>>(kInfinityBits<T>);
  }
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool are_ordered(T x, T y) {
    return kOrder == Order::total || !either(is_nan(x), is_nan(y));
  }

  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Lt /*op*/, T x, T y) {
    return both(signed_key<kOrder>(x) < signed_key<kOrder>(y), are_ordered(x, y));
  }
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Le /*op*/, T x, T y) {
    return both(signed_key<kOrder>(x) <= signed_key<kOrder>(y), are_ordered(x, y));
  }
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Eq /*op*/, T x, T y) {
    return both(signed_key<kOrder>(x) == signed_key<kOrder>(y), are_ordered(x, y));
  }

  // For argmax and argmin: what an element competes with, and whether one such beats another.
  template <class Op, class T>
  ULPGATE_HOST_DEVICE static constexpr KeyOf<T> score(Op /*op*/, T x) {
    using Key = KeyOf<T>;
    const auto key =
        static_cast<Key>(signed_key<kOrder>(x) ^ mask_if<Key>(std::is_same_v<Op, Argmin>));
    return blend(kOrder == Order::numeric && is_nan(x), portable::numeric_limits<Key>::max(), key);
  }
  template <class Key>
  ULPGATE_HOST_DEVICE static constexpr bool beats(Key a, Key b) {
    return a > b;
  }
};

// What float instructions compare in place of an element.
struct Widened {
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr ComputeOf<T> of(T x) {
    return widen(x);
  }
};

// For `total`, the instructions decide what they can, and the bits the zeros and the NaNs.
template <Order kOrder, class Operand>
struct ByFloatsOf {
  template <class Float>
  ULPGATE_HOST_DEVICE static constexpr bool less(Float a, Float b) {
    if constexpr (kOrder == Order::total) {
      const auto key_a = signed_key<kOrder>(a);
      const auto key_b = signed_key<kOrder>(b);
      return either(a < b, either(both(a == b, both(key_a < 0, key_b >= 0)),
                                  both(either(is_nan_value(a), is_nan_value(b)), key_a < key_b)));
    } else {
      return kOrder == Order::numeric ? numeric_less(a, b) : a < b;
    }
  }

  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Lt /*op*/, T x, T y) {
    return less(Operand::of(x), Operand::of(y));
  }
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Le /*op*/, T x, T y) {
    return kOrder == Order::total ? !holds(Lt{}, y, x) : Operand::of(x) <= Operand::of(y);
  }
  template <class T>
  ULPGATE_HOST_DEVICE static constexpr bool holds(Eq /*op*/, T x, T y) {
    const auto different = static_cast<KeyOf<T>>(bit_cast<KeyOf<T>>(x) ^ bit_cast<KeyOf<T>>(y));
    const bool equal = Operand::of(x) == Operand::of(y);
    return kOrder == Order::total ? either(both(equal, different >= 0), different == 0) : equal;
  }

  // The sign is flipped as a bit, which a GPU's negation would not do to a NaN.
  template <class Op, class T>
  ULPGATE_HOST_DEVICE static constexpr auto score(Op /*op*/, T x) {
    return std::is_same_v<Op, Argmin> ? flip_sign(Operand::of(x)) : Operand::of(x);
  }
  template <class Float>
  ULPGATE_HOST_DEVICE static constexpr bool beats(Float a, Float b) {
    return less(b, a);
  }
};

template <Order kOrder>
using ByFloats = ByFloatsOf<kOrder, Widened>;

// One element of a comparison. `gt` and `ge` are `lt` and `le` of the operands swapped.
template <class By, class Op>
struct Compare {
  template <class T>
  ULPGATE_HOST_DEVICE constexpr std::uint8_t operator()(T x, T y) const {
    if constexpr (std::is_same_v<Op, Ne>) {
      return static_cast<std::uint8_t>(!By::holds(Eq{}, x, y));
    } else {
      return static_cast<std::uint8_t>(By::holds(Op{}, x, y));
    }
  }
};

// Calls `map(x, y, formula)` with the formula for `Op` in `order`, so that a kernel is compiled for
// four comparisons and not six.
template <template <Order> class By, class Op, class Operand, class Map>
void with_comparison(Operand x, Operand y, Order order, const Map& map) {
  if constexpr (std::is_same_v<Op, Gt> || std::is_same_v<Op, Ge>) {
    with_comparison<By, std::conditional_t<std::is_same_v<Op, Gt>, Lt, Le>>(y, x, order, map);
  } else if (order == Order::total) {
    map(x, y, Compare<By<Order::total>, Op>{});
  } else {
    map(x, y, Compare<By<Order::ieee>, Op>{});
  }
}

template <class Make>
auto for_each_comparison(const Make& make) {
  return std::tuple{make(Lt{}), make(Le{}), make(Gt{}), make(Ge{}), make(Eq{}), make(Ne{})};
}

inline constexpr const char* kFloatCompareCaveat = "With FTZ on, it reads subnormals as zero.";

}  // namespace ulpgate
