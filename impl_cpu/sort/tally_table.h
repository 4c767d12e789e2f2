#pragma once

#include <bit>

#include "impl_common/float_bits.h"
#include "impl_cpu/sort/split_sort.h"

namespace ulpgate::cpu {

// A hash table of counts that never probes: the first value to reach a slot keeps it, and any other
// is missed. So no input can make it slow.
template <class Bits>
class TallyTable {
 public:
  struct Slot {
    Bits value;
    std::uint32_t count;
  };

  // The slots are a power of two. It takes in as many values as `found` has room for.
  TallyTable(std::span<Slot> slots, std::span<Bits> found)
      : slots_(slots), found_(found), shift_(64 - std::countr_zero(slots.size())) {}

  void clear() {
    std::ranges::fill(slots_, Slot{});
    // So that no value matches an empty slot: 0 belongs in the first, and 1 does not.
    slots_[0].value = 1;
  }

  // Copies the values that it misses to `missed`, which may be where they are, and returns how
  // many.
  std::size_t count(std::span<const Bits> values, Bits* missed) {
    // A copy, which the loops' stores cannot be taken to change.
    TallyTable table = *this;
    const std::size_t misses = misses_few_ ? table.count_by_branches(values, missed)
                                           : table.count_by_masks(values, missed);
    found_count_ = table.found_count_;
    claims_below_ = table.claims_below_;
    misses_few_ = misses <= values.size() / 16;
    if (claims_below_ == 0)
      credit_ += std::ssize(values) - kCostOfMiss * static_cast<std::ptrdiff_t>(misses);
    return misses;
  }

  // False once it is full, and misses too much to pay its way.
  [[nodiscard]] bool is_useful() const { return credit_ > 0; }
  [[nodiscard]] std::span<const Bits> values() const { return found_.first(found_count_); }
  [[nodiscard]] std::size_t count_of(Bits value) const {
    return slot_of(value).value == value ? slot_of(value).count : 0;
  }

 private:
  // In lookups.
  static constexpr std::ptrdiff_t kCostOfMiss = 3;

  [[nodiscard]] Slot& slot_of(Bits value) const {
    return slots_[value * 0x9e37'79b9'7f4a'7c15 >> shift_];
  }

  bool claim(Slot& slot, Bits value) {
    if (slot.count >= claims_below_) [[likely]]
      return false;
    slot.value = found_[found_count_++] = value;
    if (found_count_ == found_.size()) claims_below_ = 0;
    return true;
  }

  std::size_t count_by_branches(std::span<const Bits> values, Bits* missed) {
    std::size_t misses = 0;
#pragma GCC unroll 4
    for (const Bits value : values) {
      Slot& slot = slot_of(value);
      if (slot.value == value || claim(slot, value)) [[likely]] {
        ++slot.count;
      } else {
        missed[misses++] = value;
      }
    }
    return misses;
  }

  // A store whose address hangs on the last hit would hold up the next lookup. So each hit is
  // replaced by a value that never misses, which vectors then sieve out. There is one, since the
  // first values are counted by branches.
  std::size_t count_by_masks(std::span<const Bits> values, Bits* missed) {
    const Bits marker = found_[0];
    Bits* next = missed;
#pragma GCC unroll 4
    for (const Bits value : values) {
      Slot& slot = slot_of(value);
      claim(slot, value);
      const bool hits = slot.value == value;
      slot.count += hits;
      *next++ = blend(hits, marker, value);
    }
    std::size_t hits = 0;
    return split_steps<Bits>().sieve({missed, next}, {&marker, 1}, &hits, missed);
  }

  std::span<Slot> slots_;
  std::span<Bits> found_;
  int shift_;
  std::size_t found_count_ = 0;
  // 0 once it is full, which costs the loops no second test.
  std::uint32_t claims_below_ = 1;
  bool misses_few_ = true;
  // What it has saved since it filled. Real data comes in bursts, so it outlasts a bad stretch.
  std::ptrdiff_t credit_ = 4096;
};

}  // namespace ulpgate::cpu
