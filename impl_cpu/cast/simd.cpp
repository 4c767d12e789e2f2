// The tuned cast. Highway includes this file once per target, and then calls the best copy.
#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_cpu/parallel.h"
#include "ulpgate/variant.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/cast/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// The SCALAR target has no vectors to offer, and in Highway 1.0 converts wrongly at the limits.
#if HWY_TARGET != HWY_SCALAR

template <class D, class T>
HWY_INLINE auto load_high_halves(D /*floats*/, const T* from) {
  const hn::Rebind<std::uint16_t, D> halves;
  const auto bits = hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(from));
  return hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits));
}

template <class D>
HWY_INLINE hn::Vec<D> load_floats(D floats, const bf16* from) {
  return hn::BitCast(floats, load_high_halves(floats, from));
}

template <class D>
HWY_INLINE hn::Vec<D> load_floats(D floats, const f16* from) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Rebind<hwy::float16_t, D> halves;
  return hn::PromoteTo(floats, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
#else
  // Highway 1.0 emulates f16 without infinity and NaN. Moving the fields and scaling is right
  // except for subnormals under FTZ, which cast to 0 either way.
  const hn::RebindToSigned<D> ints;
  const auto spread = hn::ShiftRight<3>(hn::BitCast(ints, load_high_halves(floats, from)));
  const auto fields = hn::AndNot(hn::Set(ints, 0x7000'0000), spread);
  const auto value = hn::Mul(hn::BitCast(floats, fields), hn::Set(floats, 0x1p112F));
  const auto not_finite = hn::Ge(hn::Abs(value), hn::Set(floats, 0x1p16F));
  const auto top_exponent = hn::BitCast(floats, hn::Set(ints, 0x7f80'0000));
  return hn::Or(value, hn::IfThenElseZero(not_finite, top_exponent));
#endif
}

// Loads as many elements as D has lanes, widened to D's type.
template <class D, class T>
HWY_INLINE hn::Vec<D> load(D tag, const T* from) {
  if constexpr (std::is_same_v<hn::TFromD<D>, T>) {
    return hn::LoadU(tag, from);
  } else if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
    return load_floats(tag, from);
  } else {
    return hn::PromoteTo(tag, load(hn::Rebind<float, D>(), from));
  }
}

// Highway's conversions to i32 saturate; only NaN is left to the caller.
template <class D>
HWY_INLINE auto truncate_to_i32(D /*floats*/, hn::Vec<D> x) {
  const hn::Rebind<std::int32_t, D> ints;
  if constexpr (std::is_same_v<hn::TFromD<D>, float>) {
    return hn::ConvertTo(ints, x);
  } else {
    return hn::DemoteTo(ints, x);
  }
}

template <class D>
HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, std::int32_t* to) {
  const auto truncated = truncate_to_i32(floats, hn::IfThenElseZero(hn::Eq(x, x), x));
  hn::StoreU(truncated, hn::Rebind<std::int32_t, D>(), to);
}

template <class D>
HWY_INLINE void cast_and_store(D floats, hn::Vec<D> x, std::uint8_t* to) {
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto positive = hn::IfThenElseZero(hn::Gt(x, hn::Zero(floats)), x);
  const auto truncated = truncate_to_i32(floats, hn::Min(positive, hn::Set(floats, 255)));
  hn::StoreU(hn::DemoteTo(bytes, truncated), bytes, to);
}

// AVX2 cannot convert to i64, and shifting the mantissa into place beats Highway's emulation.
template <class D>
HWY_INLINE void cast_and_store(D doubles, hn::Vec<D> x, std::int64_t* to) {
  const hn::RebindToUnsigned<D> words;
  const hn::RebindToSigned<D> ints;
  const auto bits = hn::BitCast(words, x);
  const auto mantissa = hn::Or(hn::ShiftLeft<11>(bits), hn::Set(words, kSignBit<std::uint64_t>));
  const auto shift =
      hn::And(hn::Sub(hn::Set(words, 1023 + 63), hn::ShiftRight<52>(bits)), hn::Set(words, 63));
  const auto sign = hn::BroadcastSignBit(hn::BitCast(ints, x));
  const auto truncated = hn::Sub(hn::Xor(hn::BitCast(ints, hn::Shr(mantissa, shift)), sign), sign);
  const auto saturated = hn::Xor(hn::Set(ints, std::numeric_limits<std::int64_t>::max()), sign);
  const auto too_big = hn::RebindMask(ints, hn::Ge(hn::Abs(x), hn::Set(doubles, 0x1p63)));
  // NaN fails this comparison too.
  const auto at_least_one = hn::RebindMask(ints, hn::Ge(hn::Abs(x), hn::Set(doubles, 1)));
  hn::StoreU(hn::IfThenElseZero(at_least_one, hn::IfThenElse(too_big, saturated, truncated)), ints,
             to);
}

#endif

template <class T, class To>
void cast_span(std::span<const T> x, std::span<To> out) {
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::conditional_t<sizeof(To) == 8, double, ComputeOf<T>>> tag;
  const std::size_t lanes = hn::Lanes(tag);
#pragma GCC unroll 2
  for (; i + lanes <= x.size(); i += lanes) cast_and_store(tag, load(tag, &x[i]), &out[i]);
#endif
  for (; i < x.size(); ++i) out[i] = branchless_cast<To>(widen(x[i]));
}

template <class T>
void cast_from(Dtype to, const detail::Call& call) {
  if (to == Dtype::i32) return cast_span(call.x_as<T>(), call.out_as<std::int32_t>());
  if (to == Dtype::i64) return cast_span(call.x_as<T>(), call.out_as<std::int64_t>());
  cast_span(call.x_as<T>(), call.out_as<std::uint8_t>());
}

// Highway 1.0 cannot dispatch to a template.
void cast_any(Dtype from, Dtype to, const detail::Call& call) {
  if (from == Dtype::f16) return cast_from<f16>(to, call);
  if (from == Dtype::bf16) return cast_from<bf16>(to, call);
  if (from == Dtype::f32) return cast_from<float>(to, call);
  cast_from<double>(to, call);
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(cast_any);

namespace {

template <class T, class To>
void simd(std::span<const T> x, std::span<To> out, const Context& context) {
  for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
    const detail::Call part{std::as_bytes(chunk.of(x)), std::as_writable_bytes(chunk.of(out))};
    HWY_DYNAMIC_DISPATCH(cast_any)(dtype_of<T>(), dtype_of<To>(), part);
  });
}

const Variant<Cast> registration{{.name = "simd", .threaded = true},
                                 [](auto... args) { simd(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
#endif
