// The tuned `quantize`. Highway includes this file once per target, and then calls the best copy.
#include "impl_common/block_scales.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/quantize/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/small_floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR

// From this scale up, a subnormal rounds to zero in every small float, even if it is misread.
constexpr int kLeastPlainScale = 18;

template <class To, bool kMindsSubnormals>
HWY_INLINE Bits32 scaled_codes(Bits32 bits, Bits32 step) {
  Bits32 magnitudes = magnitudes_of(bits);
  if constexpr (kMindsSubnormals) {
    const auto converted =
        hn::BitCast(Lanes32(), hn::ConvertTo(hn::Rebind<float, Lanes32>(), magnitudes));
    magnitudes = hn::IfThenElse(hn::Lt(magnitudes, all_lanes(1U << kFractionBits<float>)),
                                hn::Sub(converted, all_lanes(kSubnormalStep)), magnitudes);
  }
  return round_magnitudes<To>(hn::Sub(hn::Max(magnitudes, step), step), Small<To>::kGreatest);
}

template <class To, bool kMindsSubnormals, class T>
HWY_INLINE void encode_block(const T* x, e8m0 scale, Packed<To>* out) {
  const Bits32 step = hn::Set(Lanes32(), exponent_step(scale));
  for (std::size_t i = 0; i < kScaledBlock; i += 2 * hn::Lanes(Lanes32())) {
    Bits32 even;
    Bits32 odd;
    load_neighbours(x + i, even, odd);
    store_neighbours(scaled_codes<To, kMindsSubnormals>(even, step),
                     scaled_codes<To, kMindsSubnormals>(odd, step), even, odd,
                     out + i / kCodesInAByte<To>);
  }
}

template <class T>
HWY_INLINE std::uint32_t greatest_magnitude(const T* x) {
  Bits32 greatest = hn::Zero(Lanes32());
  for (std::size_t i = 0; i < kScaledBlock; i += 2 * hn::Lanes(Lanes32())) {
    Bits32 even;
    Bits32 odd;
    load_neighbours(x + i, even, odd);
    greatest = hn::Max(greatest, hn::Max(magnitudes_of(even), magnitudes_of(odd)));
  }
  return static_cast<std::uint32_t>(hn::GetLane(hn::MaxOfLanes(Lanes32(), greatest)));
}

// All the scales come first, since a block's codes would wait long for its own.
template <class T, class To>
HWY_INLINE void quantize_blocks(const T* x, std::size_t blocks, Packed<To>* out, e8m0* scales,
                                ScaleRule rule) {
  for (std::size_t i = 0; i < blocks; ++i)
    scales[i] = scale_for<To>(greatest_magnitude(x + i * kScaledBlock), rule);
  for (std::size_t i = 0; i < blocks; ++i) {
    Packed<To>* const to = out + i * kScaledBlock / kCodesInAByte<To>;
    if (HWY_LIKELY(scales[i].bits >= kLeastPlainScale)) {
      encode_block<To, false>(x + i * kScaledBlock, scales[i], to);
    } else {
      encode_block<To, true>(x + i * kScaledBlock, scales[i], to);
    }
  }
}

#else

template <class T, class To>
void quantize_blocks(const T* x, std::size_t blocks, Packed<To>* out, e8m0* scales,
                     ScaleRule rule) {
  for (std::size_t i = 0; i < blocks * kScaledBlock; i += kScaledBlock)
    *scales++ = quantize_block<To>(x + i, kScaledBlock, out + i / kCodesInAByte<To>, rule,
                                   ScaledCode<To>{});
}

#endif

template <class T, class To>
void quantize_part(const Part& part, e8m0* scales, ScaleRule rule) {
  using Codes = std::array<Packed<To>, kScaledBlock / kCodesInAByte<To>>;
  constexpr std::size_t kTogether = 8;
  const auto* x = static_cast<const T*>(part.x);
  const std::span whole(static_cast<Codes*>(part.out), part.n / kScaledBlock);
  const auto fill = [=, stream = part.stream](std::size_t offset,
                                              std::span<Codes> stretch) HWY_ATTR {
    for (std::size_t i = 0; i < stretch.size(); i += kTogether) {
      const std::size_t blocks = std::min(kTogether, stretch.size() - i);
      const T* const from = x + (offset + i) * kScaledBlock;
      if (stream) prefetch_ahead(from, kTogether * kScaledBlock * sizeof(T));
      quantize_blocks<T, To>(from, blocks, reinterpret_cast<Packed<To>*>(&stretch[i]),
                             scales + offset + i, rule);
    }
  };
  write_stretches(whole, part.stream, fill, StreamVectors{});
  const std::size_t done = whole.size() * kScaledBlock;
  if (done == part.n) return;
  scales[whole.size()] = quantize_block<To>(
      x + done, part.n - done, static_cast<Packed<To>*>(part.out) + done / kCodesInAByte<To>, rule,
      ScaledCode<To>{});
}

void quantize_any(const Part& part, e8m0* scales, ScaleRule rule) {
  with_form<Quantize>(part.types,
                      [&]<class T, class To>() { quantize_part<T, To>(part, scales, rule); });
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(quantize_any);

namespace {

// Chunks start on whole blocks.
template <class T, class Codes>
void simd(std::span<const T> x, std::span<Codes> out, std::span<e8m0> scales, ScaleRule rule,
          const Context& context) {
  using To = CodeOf<Codes>;
  const bool stream = outgrows_cache(x.size_bytes() + out.size_bytes());
  for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
    const Part part{{dtype_of<T>(), dtype_of<To>()},
                    x.data() + chunk.begin,
                    nullptr,
                    out.data() + chunk.begin / kCodesInAByte<To>,
                    chunk.end - chunk.begin,
                    stream};
    HWY_DYNAMIC_DISPATCH(quantize_any)(part, scales.data() + chunk.begin / kScaledBlock, rule);
  });
}

const Variant<Quantize> registration{{.name = "simd", .threaded = true},
                                     [](auto... args) { simd(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
#endif
