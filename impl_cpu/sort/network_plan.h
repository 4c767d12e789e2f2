// Plans a bitonic sorting network for keys held in rows of vectors. Each stage compares the keys
// whose places differ in one bit. That is cheap if the bit tells rows apart, so a bit that tells
// lanes apart first trades places with one that does, and stays there for as long as it can.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace ulpgate::cpu {

// Batcher's odd-even merge sort of a power of two.
template <std::size_t kCount>
inline constexpr auto kBatcher = [] {
  constexpr std::size_t kBits = std::countr_zero(kCount);
  std::array<std::array<std::size_t, 2>, (kBits * kBits - kBits + 4) * kCount / 4 - 1> pairs{};
  std::size_t count = 0;
  for (std::size_t run = 1; run < kCount; run *= 2) {
    for (std::size_t gap = run; gap > 0; gap /= 2) {
      for (std::size_t i = gap % run; i + gap < kCount; ++i) {
        const bool is_lower = (i - gap % run) / gap % 2 == 0;
        if (is_lower && i / (2 * run) == (i + gap) / (2 * run)) pairs.at(count++) = {i, i + gap};
      }
    }
  }
  return pairs;
}();

// For each lane of a shuffle's result, which lane of its two operands, laid end to end, it takes.
using LaneSources = std::array<std::uint8_t, 16>;

// What is done to each pair of rows whose numbers differ in `row_bit` alone.
struct NetworkStep {
  enum class Kind : std::uint8_t {
    // The lesser keys go to the low row.
    order,
    // The high row changes places with another, and its lanes are shuffled.
    mirror,
    // Each row becomes a shuffle of the two.
    trade,
  };
  Kind kind;
  std::size_t row_bit;
  std::size_t mirrored_rows = 0;
  LaneSources low{};
  LaneSources high{};
};

// For when each lane's column is already sorted. Rows and lanes are powers of two, from 2.
class NetworkPlan {
 public:
  // With lanes of 32 bits, x86 can part the even from the odd in one instruction for each row,
  // where it may need two to trade lane bit 0 and leave the others be.
  constexpr NetworkPlan(std::size_t rows, std::size_t lanes, bool unzips)
      : lanes_(lanes),
        lane_bits_(static_cast<std::size_t>(std::countr_zero(lanes))),
        bits_(static_cast<std::size_t>(std::countr_zero(rows * lanes))),
        unzips_(unzips) {
    const std::size_t row_bits = bits_ - lane_bits_;
    for (std::size_t slot = 0; slot < bits_; ++slot) held_[slot] = (slot + row_bits) % bits_;
    for (std::size_t top = row_bits; top < bits_; ++top) {
      for (std::size_t bit = top + 1; bit-- > 0;) {
        const std::size_t row_bit = bring_to_rows(bit, top);
        if (bit == top) mirror_below(top, row_bit);
        steps[count++] = {NetworkStep::Kind::order, row_bit};
      }
    }
    for (std::size_t bit = lane_bits_; bit < bits_; ++bit) bring_to_rows(bit, bits_);
    for (std::size_t i = 0; i < rows; ++i) row_of[i] = place_of(i * lanes) / lanes;
    lane_of = for_each_lane([this](std::size_t i) { return place_of(i); });
  }

  std::array<NetworkStep, 64> steps{};
  std::size_t count = 0;
  // After the steps, the sorted keys are these rows in turn, and these lanes of each.
  std::array<std::size_t, 32> row_of{};
  LaneSources lane_of{};

 private:
  template <class Source>
  [[nodiscard]] constexpr LaneSources for_each_lane(Source source) const {
    LaneSources sources{};
    for (std::size_t i = 0; i < lanes_; ++i) sources[i] = static_cast<std::uint8_t>(source(i));
    return sources;
  }

  [[nodiscard]] constexpr std::size_t place_of(std::size_t rank) const {
    std::size_t place = 0;
    for (std::size_t slot = 0; slot < bits_; ++slot) place |= (rank >> held_[slot] & 1) << slot;
    return place;
  }

  // How long `bit` will not be needed in the rows, while the merge from `top` down is at `now`.
  [[nodiscard]] constexpr std::size_t rest_of(std::size_t bit, std::size_t now,
                                              std::size_t top) const {
    if (top < bits_ && bit < now) return now - bit;
    if (top + 1 < bits_) return 2 * bits_ - bit;
    return bit < lane_bits_ ? 3 * bits_ : 2 * bits_;
  }

  // Returns the bit of a row's number that then stands for it.
  constexpr std::size_t bring_to_rows(std::size_t bit, std::size_t top) {
    const std::size_t mask = place_of(std::size_t{1} << bit);
    if (mask >= lanes_) return mask / lanes_;
    std::size_t idlest = lane_bits_;
    for (std::size_t slot = idlest + 1; slot < bits_; ++slot) {
      if (rest_of(held_[slot], bit, top) > rest_of(held_[idlest], bit, top)) idlest = slot;
    }
    const bool unzips = unzips_ && mask == 1;
    const auto low = [&](std::size_t i) {
      if (unzips) return i / 4 * 4 + i % 2 * 2 + ((i & 2) != 0 ? lanes_ : 0);
      return (i & ~mask) + ((i & mask) != 0 ? lanes_ : 0);
    };
    const std::size_t row_bit = std::size_t{1} << (idlest - lane_bits_);
    steps[count++] = {NetworkStep::Kind::trade, row_bit, 0, for_each_lane(low),
                      for_each_lane([&](std::size_t i) { return low(i) + mask; })};
    std::swap(held_[idlest], held_[static_cast<std::size_t>(std::countr_zero(mask))]);
    if (unzips) std::swap(held_[0], held_[1]);
    return row_bit;
  }

  // Reverses the upper run of each pair, so that the two make a bitonic sequence.
  constexpr void mirror_below(std::size_t top, std::size_t row_bit) {
    const std::size_t last = place_of((std::size_t{1} << top) - 1);
    steps[count++] = {
        NetworkStep::Kind::mirror, row_bit, last / lanes_, {}, for_each_lane([&](std::size_t i) {
          return i ^ last % lanes_;
        })};
  }

  std::size_t lanes_;
  std::size_t lane_bits_;
  std::size_t bits_;
  bool unzips_;
  // A key's place is its row times the lanes, plus its lane. Each bit of that stands for this bit
  // of its rank.
  std::array<std::size_t, 9> held_{};
};

}  // namespace ulpgate::cpu
