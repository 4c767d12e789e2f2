// Turns float bits into unsigned keys whose ascending order is the order asked for.
#pragma once

#include "impl_common/float_bits.h"
#include "ulpgate/call.h"

namespace ulpgate {

// Order and direction are data here, so that a sort is instantiated once per key width.
template <class Bits>
class KeyCodec {
 public:
  ULPGATE_HOST_DEVICE constexpr KeyCodec(Bits infinity, Ordering ordering)
      : infinity_(infinity),
        numeric_(ordering.order == Order::numeric),
        negative_nans_(numeric_ ? static_cast<Bits>(kMagnitude - infinity) : Bits{0}),
        flip_(mask_if<Bits>(ordering.direction == Direction::desc)) {}

  // One-to-one, so that a sort of the keys alone loses no bit. For `numeric`, the subtraction
  // wraps the negative NaNs from the bottom of the total order round to its top.
  [[nodiscard]] ULPGATE_HOST_DEVICE constexpr Bits encode(Bits bits) const {
    const auto total = static_cast<Bits>(bits ^ (mask_if<Bits>(bits >= kSign) | kSign));
    return static_cast<Bits>(static_cast<Bits>(total - negative_nans_) ^ flip_);
  }

  [[nodiscard]] ULPGATE_HOST_DEVICE constexpr Bits decode(Bits key) const {
    const auto total = static_cast<Bits>((key ^ flip_) + negative_nans_);
    return static_cast<Bits>(total ^ (mask_if<Bits>(total < kSign) | kSign));
  }

  // Gives values that tie the same key, as a stable sort needs. It cannot be decoded.
  [[nodiscard]] ULPGATE_HOST_DEVICE constexpr Bits encode_with_ties(Bits bits) const {
    const auto magnitude = static_cast<Bits>(bits & kMagnitude);
    const Bits tied =
        blend(magnitude > infinity_, kMagnitude, blend(magnitude == 0, Bits{0}, bits));
    return encode(blend(numeric_, tied, bits));
  }

 private:
  static constexpr Bits kSign = kSignBit<Bits>;
  static constexpr Bits kMagnitude = kSign - 1;

  Bits infinity_;
  bool numeric_;
  Bits negative_nans_;
  Bits flip_;
};

template <class T>
constexpr KeyCodec<BitsOf<T>> key_codec(Ordering ordering) {
  return {kInfinityBits<T>, ordering};
}

}  // namespace ulpgate
