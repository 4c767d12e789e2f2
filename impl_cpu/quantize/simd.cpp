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

// For the blocks that the vectors leave: tiny ones, and those after the last group.
template <class T, class To>
[[gnu::flatten]] HWY_NOINLINE void quantize_by_formula(const T* x, std::size_t n, Packed<To>* out,
                                                       e8m0* scales, ScaleRule rule) {
  for (std::size_t i = 0; i < n; i += kScaledBlock) {
    *scales++ = quantize_block<To>(x + i, std::min(kScaledBlock, n - i),
                                   out + i / kCodesInAByte<To>, rule, ScaledCode<To>{});
  }
}

#if HWY_TARGET != HWY_SCALAR

// A group has a block for each 32-bit lane, so that their scales are found together.
constexpr std::size_t kGroup = hn::MaxLanes(Words());

// Keeps the blocks as bf16. The greatest magnitude of each lies in its share of the result's lanes.
template <std::size_t kBlocks, class T>
HWY_INLINE HalfBits load_blocks(const T* x, std::uint16_t* kept) {
  const Halves halves;
  if constexpr (kBlocks == 1) {
    HalfBits greatest = hn::Zero(halves);
    for (std::size_t i = 0; i < kScaledBlock; i += kHalves) {
      const HalfBits values = load_as_odd_bf16(x + i);
      hn::Store(values, halves, kept + i);
      greatest = hn::Max(greatest, hn::And(values, all_halves(0x7fff)));
    }
    return greatest;
  } else {
    constexpr std::size_t kHalf = kBlocks / 2 * kScaledBlock;
    const auto first = hn::BitCast(Words(), load_blocks<kBlocks / 2>(x, kept));
    const auto second = hn::BitCast(Words(), load_blocks<kBlocks / 2>(x + kHalf, kept + kHalf));
    return hn::Max(hn::BitCast(halves, hn::ConcatEven(Words(), second, first)),
                   hn::BitCast(halves, hn::ConcatOdd(Words(), second, first)));
  }
}

template <class T, class To>
HWY_INLINE void quantize_group(const T* x, Packed<To>* out, e8m0* scales, ScaleRule rule) {
  HWY_ALIGN std::array<std::uint16_t, kGroup * kScaledBlock> kept;
  HWY_ALIGN std::array<std::uint32_t, kGroup> greatest;
  const auto twos = hn::BitCast(Words(), load_blocks<kGroup>(x, kept.data()));
  hn::Store(hn::Max(hn::ShiftLeft<16>(twos), hn::And(twos, hn::Set(Words(), 0xffff'0000))), Words(),
            greatest.data());

  HWY_ALIGN std::array<std::uint32_t, kGroup> codes;
  std::array<std::uint32_t, kGroup> offsets;
  std::uint32_t has_tiny = 0;
  // Unrolled, this loop would not be vectorised.
#pragma GCC unroll 1
  for (std::size_t i = 0; i < kGroup; ++i) {
    const std::uint32_t scale = codes[i] = scale_code<To>(greatest[i], rule);
    offsets[i] = offset_for<To>(scale);
    has_tiny |= scale < kLeastPlainScale<To> ? greatest[i] : 0;
  }
  if (has_tiny != 0) return quantize_by_formula<T, To>(x, kept.size(), out, scales, rule);
  hn::StoreU(hn::U8FromU32(hn::Load(Words(), codes.data())), hn::Rebind<std::uint8_t, Words>(),
             reinterpret_cast<std::uint8_t*>(scales));

  const auto codes_at = [&](std::size_t i) HWY_ATTR {
    const auto offset = hn::BitCast(Halves(), hn::Set(Words(), offsets[i / kScaledBlock]));
    return small_codes<To, false>(hn::Load(Halves(), &kept[i]), offset, Small<To>::kGreatest);
  };
#pragma GCC unroll 1
  for (std::size_t i = 0; i < kept.size(); i += 2 * kHalves) {
    prefetch_in_stages(x + kept.size() + i, 2 * kHalves * sizeof(T));
    store_codes(pack_codes<T>(codes_at(i), codes_at(i + kHalves)), out + i / kCodesInAByte<To>);
  }
}

#else

constexpr std::size_t kGroup = 1;

template <class T, class To>
void quantize_group(const T* x, Packed<To>* out, e8m0* scales, ScaleRule rule) {
  quantize_by_formula<T, To>(x, kScaledBlock, out, scales, rule);
}

#endif

template <class T, class To>
void quantize_part(const Part& part, e8m0* scales, ScaleRule rule) {
  constexpr std::size_t kLength = kGroup * kScaledBlock;
  using Codes = std::array<Packed<To>, kLength / kCodesInAByte<To>>;
  const auto* x = static_cast<const T*>(part.x);
  const std::span groups(static_cast<Codes*>(part.out), part.n / kLength);
  const auto fill = [=](std::size_t first, std::span<Codes> stretch) HWY_ATTR {
    for (Codes& codes : stretch) {
      quantize_group<T, To>(x + first * kLength, codes.data(), scales + first * kGroup, rule);
      ++first;
    }
  };
  write_stretches(groups, part.stream, fill, StreamVectors<>{});
  const std::size_t done = groups.size() * kLength;
  quantize_by_formula<T, To>(x + done, part.n - done,
                             static_cast<Packed<To>*>(part.out) + done / kCodesInAByte<To>,
                             scales + done / kScaledBlock, rule);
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
