// The tuned conversion to and from the small floats. Highway includes this file once per target,
// and then calls the best copy.
#include "impl_common/small_floats.h"
#include "impl_common/variants.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/convert/small_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/small_floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

template <class T, class To>
void to_small_part(const Part& part) {
  const std::uint32_t limit = Small<To>::limit(part.overflow);
  map_vectors<T, std::uint8_t>(part, [limit](const T* from) HWY_ATTR {
    const auto codes_at = [limit](const T* at) HWY_ATTR {
      return small_codes<To, Small<To>::kHasNan>(load_as_odd_bf16(at),
                                                 all_halves(offset_for<To>(kBias<bf16>)), limit);
    };
    return pack_codes<T>(codes_at(from), codes_at(from + kHalves));
  });
}

using Lanes32 = hn::ScalableTag<std::int32_t>;
using Bits32 = hn::Vec<Lanes32>;

HWY_INLINE Bits32 all_lanes(std::uint32_t bits) {
  return hn::Set(Lanes32(), static_cast<std::int32_t>(bits));
}

// widen_small, on each lane.
template <class T>
HWY_INLINE Bits32 widen_lanes(Bits32 bytes) {
  if constexpr (std::is_same_v<T, e8m0>) {
    const auto nans = hn::VecFromMask(Lanes32(), hn::Eq(bytes, all_lanes(0xff)));
    return hn::Or(hn::Max(hn::ShiftLeft<kFractionBits<float>>(bytes), all_lanes(kQuietBit)), nans);
  } else {
    using Of = Small<T>;
    const hn::Rebind<float, Lanes32> floats;
    const auto codes = hn::And(bytes, all_lanes(Of::kSign - 1));
    const auto normal =
        hn::BitCast(floats, hn::Add(hn::ShiftLeft<Of::kDropped>(codes), all_lanes(Of::kRebias)));
    const auto subnormal =
        hn::Sub(hn::Add(normal, normal), hn::BitCast(floats, all_lanes(Of::kLeastNormal)));
    auto wide = hn::BitCast(Lanes32(), hn::Min(normal, subnormal));
    if constexpr (Of::kHasNan)
      wide = hn::Or(wide, hn::IfThenElseZero(hn::Gt(codes, all_lanes(Of::kGreatest)),
                                             all_lanes(kInfinityBits<float>)));
    return hn::Or(wide, hn::ShiftLeft<31 - Of::kSignShift>(hn::Xor(bytes, codes)));
  }
}

template <class T, class To>
void from_small_part(const Part& part) {
  map_steps<T, To, Weight::heavy>(part, hn::Lanes(Lanes32()), [](const T* from, To* to) HWY_ATTR {
    const hn::Rebind<float, Lanes32> floats;
    const auto bytes =
        hn::LoadU(hn::Rebind<std::uint8_t, Lanes32>(), reinterpret_cast<const std::uint8_t*>(from));
    const Bits32 wide = widen_lanes<T>(hn::PromoteTo(Lanes32(), bytes));
    if constexpr (std::is_same_v<To, bf16>) {
      // Each is exact in bf16.
      store_bits(floats, hn::ShiftRight<16>(hn::BitCast(hn::RebindToUnsigned<Lanes32>(), wide)),
                 to);
    } else {
      store(floats, hn::BitCast(floats, wide), to);
    }
  });
}

#else

template <class T, class To>
void to_small_part(const Part& part) {
  map_steps<T, To, Weight::heavy>(part, 1, [overflow = part.overflow](const T* x, To* to) {
    *to = convert_to_small<To>(*x, overflow);
  });
}

template <class T, class To>
void from_small_part(const Part& part) {
  map_steps<T, To, Weight::heavy>(part, 1,
                                  [](const T* x, To* to) { *to = convert_from_small<To>(*x); });
}

#endif

void convert_any_small(const Part& part) {
  with_form<ConvertToSmall>(part.types, [&]<class T, class To>() { to_small_part<T, To>(part); });
  with_form<ConvertFromSmall>(part.types,
                              [&]<class T, class To>() { from_small_part<T, To>(part); });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(convert_any_small);

namespace {

void convert_small_part(const Part& part) { HWY_DYNAMIC_DISPATCH(convert_any_small)(part); }

const Variants<ConvertToSmall, ConvertFromSmall> registration{{.name = "simd", .threaded = true},
                                                              InParts{convert_small_part}};

}  // namespace
}  // namespace ulpgate::cpu
#endif
