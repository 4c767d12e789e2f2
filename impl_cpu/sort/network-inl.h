// Sorts columns of 16 keys, one in each lane of 16 vectors, which takes no shuffle until they are
// stored. Included once per Highway target, which the toggle allows.
#if defined(ULPGATE_NETWORK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_NETWORK_INL
#undef ULPGATE_NETWORK_INL
#else
#define ULPGATE_NETWORK_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <utility>

#include "impl_cpu/sort/network_plan.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR

inline constexpr std::size_t kRows = 16;

// Shuffles are cheap only within blocks of 128 bits, and these sorts are written for one or two.
template <class T>
using NetworkTag = hn::CappedTag<T, 32 / sizeof(T)>;
template <class D>
inline constexpr std::size_t kLanes = hn::MaxLanes(D());
template <class D>
inline constexpr std::size_t kBlockLanes = 16 / sizeof(hn::TFromD<D>);

// Not std::array, whose constructor is not compiled for the target, as a NEON vector's must be.
template <class V, std::size_t kCount>
class VectorArray {
 public:
  HWY_INLINE VectorArray() {}  // NOLINT(modernize-use-equals-default): that has no target either.
  HWY_INLINE V& operator[](std::size_t i) { return vectors_[i]; }
  HWY_INLINE const V& operator[](std::size_t i) const { return vectors_[i]; }

 private:
  V vectors_[kCount];  // NOLINT(modernize-avoid-c-arrays)
};

template <class D, std::size_t kCount = kRows>
using Vectors = VectorArray<hn::Vec<D>, kCount>;

template <class V>
HWY_INLINE void order(V& low, V& high) {
  const V least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

template <class V, std::size_t... kStep>
HWY_INLINE void sort_columns(VectorArray<V, kRows>& rows, std::index_sequence<kStep...> /*steps*/) {
  (order(rows[kBatcher<kRows>[kStep][0]], rows[kBatcher<kRows>[kStep][1]]), ...);
}

template <class V>
HWY_INLINE void sort_columns(VectorArray<V, kRows>& rows) {
  sort_columns(rows, std::make_index_sequence<kBatcher<kRows>.size()>());
}

template <class D>
HWY_INLINE void interleave(D tag, hn::Vec<D>& a, hn::Vec<D>& b) {
  const auto lower = hn::InterleaveLower(tag, a, b);
  b = hn::InterleaveUpper(tag, a, b);
  a = lower;
}

// Swaps the second block of `a` with the first of `b`, if there are two.
template <class D>
HWY_INLINE void trade_blocks([[maybe_unused]] D tag, [[maybe_unused]] hn::Vec<D>& a,
                             [[maybe_unused]] hn::Vec<D>& b) {
  if constexpr (kLanes<D> != kBlockLanes<D>) {
    const auto lower = hn::ConcatLowerLower(tag, b, a);
    b = hn::ConcatUpperUpper(tag, b, a);
    a = lower;
  }
}

// Afterwards, column c is in the vectors c, c + lanes, c + 2 * lanes and so on.
template <class D>
HWY_INLINE void transpose_squares(D tag, Vectors<D>& rows) {
#pragma GCC unroll 2
  for (std::size_t gap = kBlockLanes<D> / 2; gap > 0; gap /= 2) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kRows; ++i) {
      if ((i & gap) == 0) interleave(tag, rows[i], rows[i + gap]);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kRows; ++i) {
    if ((i & kBlockLanes<D>) == 0) trade_blocks(tag, rows[i], rows[i + kBlockLanes<D>]);
  }
}

// Stores the 16 keys of one column of transposed rows.
template <class D>
HWY_INLINE void store_column(D tag, const Vectors<D>& rows, std::size_t column, hn::TFromD<D>* to) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < kRows; i += kLanes<D>) hn::StoreU(rows[i + column], tag, to + i);
}

#endif

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
