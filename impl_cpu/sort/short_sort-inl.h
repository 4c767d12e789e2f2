// Sorts as many keys as the registers hold, by a network. Included once per Highway target, which
// the toggle allows. It uses the compiler's own vectors, since Highway 1.0 cannot shuffle two.
#if defined(ULPGATE_SHORT_SORT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_SHORT_SORT_INL
#undef ULPGATE_SHORT_SORT_INL
#else
#define ULPGATE_SHORT_SORT_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <span>

#include "impl_cpu/sort/network_plan.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {

inline constexpr std::size_t kVectorBytes =
    std::max<std::size_t>(16, hwy::HWY_NAMESPACE::MaxLanes(HWY_FULL(std::uint8_t)()));

template <class T>
struct NativeVector {
  using Type [[gnu::vector_size(kVectorBytes)]] = T;
};

// Keys are compared as Lane: themselves, or doubles with the bits of their distance above `offset`.
// With kByXor, the greater of two is found from the lesser.
template <class Key, class Lane, std::size_t kRowCount, bool kByXor = false>
class ShortSort {
 public:
  static constexpr std::size_t kWidth = kVectorBytes / sizeof(Key);
  static constexpr std::size_t kMost = kRowCount * kWidth;

  // Takes from half of kMost keys to all, and writes kMost: the last are copies of `highest`.
  static HWY_NOINLINE void sort(std::span<const Key> keys, Key highest, Key offset, Key* to) {
    Rows rows;
    const Indices lanes = lane_numbers(kLanes);
#pragma GCC unroll 32
    for (std::size_t row = 0; row < kRowCount; ++row) {
      Keys loaded;
      if (row < kRowCount / 2) {
        std::memcpy(&loaded, &keys[row * kWidth], sizeof loaded);
      } else {
        // A row that would pass the end moves back, and drops the keys that another has.
        const std::size_t start = std::min(row * kWidth, keys.size() - kWidth);
        std::memcpy(&loaded, &keys[start], sizeof loaded);
        loaded = lanes < static_cast<Index>(row * kWidth - start) ? Keys{} + highest : loaded;
      }
      rows[row] = reinterpret_cast<Row>(kIsKey ? loaded : loaded - offset);
    }
    sort_each_lane(rows, std::make_index_sequence<kBatcher<kRowCount>.size()>());
    merge_lanes(rows, std::make_index_sequence<kPlan.count>());
#pragma GCC unroll 32
    for (std::size_t i = 0; i < kRowCount; ++i) {
      const Row row = rows[kPlan.row_of[i]];
      const auto keys_in_order = reinterpret_cast<Keys>(shuffle<kLaneOf>(row, row, kLanes));
      const Keys sorted = kIsKey ? keys_in_order : keys_in_order + offset;
      std::memcpy(to + i * kWidth, &sorted, sizeof sorted);
    }
  }

 private:
  using Index = std::make_signed_t<Key>;
  using Indices = typename NativeVector<Index>::Type;
  using Keys = typename NativeVector<Key>::Type;
  using Row = typename NativeVector<Lane>::Type;
  using Rows = std::array<Row, kRowCount>;

  static constexpr bool kIsKey = std::is_same_v<Key, Lane>;
  static constexpr std::make_index_sequence<kWidth> kLanes{};
  static constexpr NetworkPlan kPlan{kRowCount, kWidth, sizeof(Key) == 4};
  static constexpr LaneSources kLaneOf = kPlan.lane_of;

  template <std::size_t... kLane>
  static HWY_INLINE Indices lane_numbers(std::index_sequence<kLane...> /*lanes*/) {
    return Indices{kLane...};
  }

  // As floats, for which x86 has more shuffles.
  template <LaneSources kSources, std::size_t... kLane>
  static HWY_INLINE Row shuffle(Row a, Row b, std::index_sequence<kLane...> /*lanes*/) {
    using Floats = typename NativeVector<std::conditional_t<sizeof(Key) == 4, float, double>>::Type;
    const auto first = reinterpret_cast<Floats>(a);
    const auto second = reinterpret_cast<Floats>(b);
#ifdef __clang__
    return reinterpret_cast<Row>(__builtin_shufflevector(first, second, kSources[kLane]...));
#else
    return reinterpret_cast<Row>(__builtin_shuffle(first, second, Indices{kSources[kLane]...}));
#endif
  }

  static HWY_INLINE void order(Row& low, Row& high) {
    const Row least = low < high ? low : high;
    if constexpr (kByXor) {
      high = low ^ high ^ least;
    } else {
      high = low > high ? low : high;
    }
    low = least;
  }

  template <std::size_t... kPair>
  static HWY_INLINE void sort_each_lane(Rows& rows, std::index_sequence<kPair...> /*pairs*/) {
    (order(rows[kBatcher<kRowCount>[kPair][0]], rows[kBatcher<kRowCount>[kPair][1]]), ...);
  }

  template <NetworkStep kStep>
  static HWY_INLINE void take(Rows& rows) {
#pragma GCC unroll 32
    for (std::size_t row = 0; row < kRowCount; ++row) {
      if ((row & kStep.row_bit) == 0) continue;
      const std::size_t low = row ^ kStep.row_bit;
      Row& high = rows[row];
      if constexpr (kStep.kind == NetworkStep::Kind::order) {
        order(rows[low], high);
      } else if constexpr (kStep.kind == NetworkStep::Kind::mirror) {
        if (row < (row ^ kStep.mirrored_rows)) {
          const Row other = rows[row ^ kStep.mirrored_rows];
          rows[row ^ kStep.mirrored_rows] = high;
          high = other;
        }
        high = shuffle<kStep.high>(high, high, kLanes);
      } else {
        const Row lower = shuffle<kStep.low>(rows[low], high, kLanes);
        high = shuffle<kStep.high>(rows[low], high, kLanes);
        rows[low] = lower;
      }
    }
  }

  template <std::size_t... kStep>
  static HWY_INLINE void merge_lanes(Rows& rows, std::index_sequence<kStep...> /*steps*/) {
    (take<kPlan.steps[kStep]>(rows), ...);
  }
};

}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
