// What the element-wise kernels written with Highway share: the loop, and vectors of floats in and
// out of each storage type. Included once per target, which the toggle allows.
#if defined(ULPGATE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_VECTORS_INL
#undef ULPGATE_VECTORS_INL
#else
#define ULPGATE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "impl_common/converts.h"
#include "impl_cpu/parts.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// StreamLines by whole vectors, which take half as many places in the queue of stores.
template <std::size_t kSent = kStagedBytes>
struct StreamVectors {
  static constexpr std::size_t kBytes = kSent;

  void operator()(const void* from, void* to) const {
    using Word = std::uint64_t;
    // A short stretch was stored just now, and a load wider than those stores would wait for them.
    const hn::CappedTag<Word, (kBytes < kStagedBytes ? 16 : kLineBytes) / sizeof(Word)> words;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kBytes / sizeof(Word); i += hn::Lanes(words)) {
      hn::Stream(hn::Load(words, static_cast<const Word*>(from) + i), words,
                 static_cast<Word*>(to) + i);
    }
  }
};

// The most elements that one step takes: a vector of 16-bit ones.
inline constexpr std::size_t kLongestStep = hn::MaxLanes(hn::ScalableTag<std::uint16_t>());

// A light step is a few instructions, and needs unrolling. A heavy one does not, and must fetch
// and stream as it goes, or the memory would stand idle while it computes.
enum class Weight : std::uint8_t { light, heavy };

// Calls `step(x, to)` or `step(x, y, to)` for each `length` elements. The tail takes the same step
// on padded copies, so there is no second formula to disagree with the first.
template <class T, class To, Weight kWeight = Weight::light, class Step>
HWY_INLINE void map_steps(const Part& part, std::size_t length, Step step) {
  constexpr bool kHasY = std::is_invocable_v<Step, const T*, const T*, To*>;
  const auto take = [step](const T* x, [[maybe_unused]] const T* y, To* to) HWY_ATTR {
    if constexpr (kHasY) {
      step(x, y, to);
    } else {
      step(x, to);
    }
  };
  const auto* all_x = static_cast<const T*>(part.x);
  const auto* all_y = static_cast<const T*>(kHasY ? part.y : part.x);
  const bool stream = part.stream;
  const auto fill = [=](std::size_t offset, std::span<To> stretch) HWY_ATTR {
    const T* x = all_x + offset;
    const T* y = all_y + offset;
    To* to = stretch.data();
    const std::size_t left = stretch.size() % length;
    const std::size_t whole = stretch.size() - left;
    if constexpr (kWeight == Weight::light) {
      if (stream) {
        prefetch_ahead(x, stretch.size() * sizeof(T));
        if (kHasY) prefetch_ahead(y, stretch.size() * sizeof(T));
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i != whole; i += length) take(x + i, y + i, to + i);
    } else {
#pragma GCC unroll 1
      for (std::size_t i = 0; i != whole; i += length) {
        prefetch_in_stages(x + i, length * sizeof(T));
        if (kHasY) prefetch_in_stages(y + i, length * sizeof(T));
        take(x + i, y + i, to + i);
      }
    }
    if (HWY_LIKELY(left == 0)) return;
    std::array<T, kLongestStep> last_x{};
    std::array<T, kLongestStep> last_y{};
    std::array<To, kLongestStep> last_out;
    std::copy_n(x + whole, left, last_x.data());
    if (kHasY) std::copy_n(y + whole, left, last_y.data());
    take(last_x.data(), last_y.data(), last_out.data());
    std::copy_n(last_out.data(), left, to + whole);
  };
  write_stretches(std::span(static_cast<To*>(part.out), part.n), stream, fill,
                  StreamVectors < kWeight == Weight::light ? kStagedBytes : kLineBytes > {});
}

template <class T, class To, class Step>
HWY_NOINLINE void map_lines(const T* x, const T* y, std::span<To> out, bool stream, Step step) {
  constexpr bool kHasY = std::is_invocable_v<Step, const T*, const T*>;
  constexpr std::size_t kLine = kLineBytes / sizeof(To);
  const hn::ScalableTag<To> tag;
  for (std::size_t line = 0; line != out.size(); line += kLine) {
    prefetch_in_stages(x + line, kLine * sizeof(T));
    if (kHasY) prefetch_in_stages(y + line, kLine * sizeof(T));
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane != kLine; lane += hn::MaxLanes(tag)) {
      const std::size_t i = line + lane;
      hn::Vec<decltype(tag)> made;
      if constexpr (kHasY) {
        made = step(x + i, y + i);
      } else {
        made = step(x + i);
      }
      stream ? hn::Stream(made, tag, &out[i]) : hn::StoreU(made, tag, &out[i]);
    }
  }
}

// For a heavy `step(x)` or `step(x, y)` that returns a whole vector of the output. It is streamed
// from its register, since staging it would take as many instructions as the step.
template <class T, class To, class Step>
void map_vectors(const Part& part, Step step) {
  constexpr std::size_t kLine = kLineBytes / sizeof(To);
  const auto* x = static_cast<const T*>(part.x);
  const auto* y = static_cast<const T*>(part.y == nullptr ? part.x : part.y);
  auto* out = static_cast<To*>(part.out);
  const auto map_padded = [&](std::size_t begin, std::size_t end) HWY_ATTR {
    if (begin == end) return;
    std::array<T, kLine> few_x{};
    std::array<T, kLine> few_y{};
    std::array<To, kLine> few_out;
    std::copy(x + begin, x + end, few_x.data());
    std::copy(y + begin, y + end, few_y.data());
    map_lines<T, To>(few_x.data(), few_y.data(), few_out, false, step);
    std::copy_n(few_out.data(), end - begin, out + begin);
  };
  const std::size_t to_line = -reinterpret_cast<std::uintptr_t>(out) % kLineBytes / sizeof(To);
  const std::size_t begin = part.stream ? std::min(to_line, part.n) : 0;
  const std::size_t end = part.n - (part.n - begin) % kLine;
  map_padded(0, begin);
  map_lines<T, To>(x + begin, y + begin, {out + begin, out + end}, part.stream, step);
  map_padded(end, part.n);
  if (part.stream) finish_streaming();
}

// The SCALAR target has no vectors to offer, and in Highway 1.0 converts wrongly at the limits.
#if HWY_TARGET != HWY_SCALAR

// Without the instructions, Highway 1.0 emulates f16 with no infinity, no NaN and no rounding.
inline constexpr bool kConvertsF16 = (HWY_ARCH_X86 != 0) && HWY_TARGET <= HWY_AVX2;

template <class D, Float16 T>
HWY_INLINE auto load_bits(D /*floats*/, const T* from) {
  const hn::Rebind<std::uint16_t, D> halves;
  return hn::PromoteTo(hn::Rebind<std::uint32_t, D>(),
                       hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(from)));
}

// Each of `words` is below 2^16.
template <class D, class Words, Float16 T>
HWY_INLINE void store_bits(D /*floats*/, Words words, T* to) {
  const hn::Rebind<std::uint16_t, D> halves;
  hn::StoreU(hn::DemoteTo(halves, hn::BitCast(hn::Rebind<std::int32_t, D>(), words)), halves,
             reinterpret_cast<std::uint16_t*>(to));
}

// Loads as many elements as D has lanes, widened to D's type; of a complex one, the real part.
// With FTZ on, widening to f64 flushes what is subnormal in f32.
template <class D, class T>
HWY_INLINE hn::Vec<D> load(D tag, const T* from) {
  using Lane = hn::TFromD<D>;
  if constexpr (std::is_same_v<Lane, T>) {
    return hn::LoadU(tag, from);
  } else if constexpr (Complex<T>) {
    const auto* parts = reinterpret_cast<const Lane*>(from);
    return hn::ConcatEven(tag, hn::LoadU(tag, parts + hn::Lanes(tag)), hn::LoadU(tag, parts));
  } else if constexpr (std::is_same_v<Lane, double>) {
    return hn::PromoteTo(tag, load(hn::Rebind<float, D>(), from));
  } else if constexpr (std::is_same_v<T, bf16>) {
    return hn::BitCast(tag, hn::ShiftLeft<16>(load_bits(tag, from)));
  } else if constexpr (kConvertsF16) {
    const hn::Rebind<hwy::float16_t, D> halves;
    return hn::PromoteTo(tag, hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
  } else {
    std::array<float, hn::MaxLanes(D())> lanes;
    for (std::size_t i = 0; i < hn::Lanes(tag); ++i) lanes[i] = widen(from[i]);
    return hn::LoadU(tag, lanes.data());
  }
}

// Leaves a bf16 in the high half of each lane. A NaN survives if its low half was clear.
template <class D>
HWY_INLINE auto round_high_halves(D /*floats*/, hn::Vec<D> x) {
  const hn::RebindToUnsigned<D> words;
  const auto bits = hn::BitCast(words, x);
  const auto is_odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
  return hn::Add(hn::Add(bits, hn::Set(words, 0x7fff)), is_odd);
}

// The same for any NaN, which becomes all ones.
template <class D>
HWY_INLINE auto round_to_bf16(D floats, hn::Vec<D> x) {
  const auto nans = hn::BitCast(hn::RebindToUnsigned<D>(), hn::VecFromMask(floats, hn::IsNaN(x)));
  return hn::Or(round_high_halves(floats, x), nans);
}

// Stores floats as T, rounded to nearest with ties to even.
template <class D, class T>
HWY_INLINE void store(D tag, hn::Vec<D> x, T* to) {
  if constexpr (std::is_same_v<hn::TFromD<D>, T>) {
    hn::StoreU(x, tag, to);
  } else if constexpr (std::is_same_v<T, bf16>) {
    store_bits(tag, hn::ShiftRight<16>(round_to_bf16(tag, x)), to);
  } else if constexpr (kConvertsF16) {
    const hn::Rebind<hwy::float16_t, D> halves;
    hn::StoreU(hn::DemoteTo(halves, x), halves, reinterpret_cast<hwy::float16_t*>(to));
  } else {
    std::array<float, hn::MaxLanes(D())> lanes;
    hn::StoreU(x, tag, lanes.data());
    for (std::size_t i = 0; i < hn::Lanes(tag); ++i) to[i] = narrow<T>(lanes[i]);
  }
}

#endif

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
