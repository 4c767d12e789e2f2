// How rows are divided among teams, and a team's part among its members. That depends on the length
// of a row alone, and not on their number or address, so a row gives the same bits in any batch.
#pragma once

#include <algorithm>
#include <bit>

#include "impl_common/rows.h"
#include "impl_gpu/packs.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// The elements that a thread keeps in its registers.
template <class T>
inline constexpr unsigned kShareLength = sizeof(T) == 8 ? 8 : 16;

// A thread of a block of 1024 has too few registers for an exponential in f64.
constexpr unsigned largest_team(unsigned share_length) { return 64 * share_length; }

inline unsigned share_length(const Shape& shape) {
  return shape.types.dtype == Dtype::f64 ? kShareLength<double> : kShareLength<float>;
}

struct Part {
  std::size_t row;
  // Among the row's parts.
  std::size_t number;
  // Within the row.
  std::size_t first;
  unsigned length;
};

struct Partition {
  Rows rows;
  unsigned team;
  unsigned part_length;
  // Of each row.
  std::size_t parts;

  // Two threads at least, since one's pack is only half of what the memory moves at once.
  static Partition of(Rows rows, unsigned for_each_thread, unsigned most_threads,
                      unsigned least_threads = 2) {
    const std::size_t wanted = std::bit_ceil(groups_of(for_each_thread, rows.cols));
    const auto team =
        static_cast<unsigned>(std::clamp<std::size_t>(wanted, least_threads, most_threads));
    const unsigned length = team * for_each_thread;
    return {rows, team, length, std::max<std::size_t>(groups_of(length, rows.cols), 1)};
  }

  // Into a share for each thread. The largest blocks fill a card less well, and are worth that only
  // if one takes a whole row.
  static Partition into_shares(Rows rows, unsigned share_length, unsigned least_threads = 2) {
    const Partition whole = of(rows, share_length, largest_team(share_length), least_threads);
    return whole.parts == 1 ? whole : of(rows, share_length, kBlockThreads);
  }

  [[nodiscard]] Teams teams() const { return {rows.count * parts, team}; }

  // A division by the team's size.
  [[nodiscard]] __device__ unsigned in_teams(unsigned threads) const {
    return threads >> __popc(team - 1);
  }

  // Where a row has several parts each is a block, and a launch has under 2^31 of those.
  [[nodiscard]] __device__ Part part(std::size_t index) const {
    const std::size_t row =
        parts == 1 ? index : static_cast<unsigned>(index) / static_cast<unsigned>(parts);
    const std::size_t number = index - row * parts;
    const std::size_t left = rows.cols - number * part_length;
    return {row, number, number * part_length,
            left < part_length ? static_cast<unsigned>(left) : part_length};
  }

  template <class T>
  [[nodiscard]] __device__ T* start_of(Part part, T* all) const {
    return all + part.row * rows.cols + part.first;
  }
};

// One member's elements of a part. Neighbours take neighbouring packs, or neighbouring elements if
// the rows are not whole packs, since most of those are then unaligned.
template <class T>
class Share {
 public:
  static constexpr unsigned kLanes = kVectorBytes / sizeof(T);
  using Elements = portable::array<T, kShareLength<T>>;

  __device__ Share(const Partition& partition, unsigned length, unsigned member)
      : team_(partition.team), member_(member), is_in_packs_(partition.rows.cols % kLanes == 0) {
    const unsigned width = is_in_packs_ ? kLanes : 1;
    const unsigned pieces = is_in_packs_ ? length / kLanes : length;
    count_ = partition.in_teams(pieces + team_ - 1 - member) * width;
  }

  // Where its element `i` is in the part.
  [[nodiscard]] __device__ unsigned place(unsigned i) const {
    if (!is_in_packs_) return i * team_ + member_;
    return (i / kLanes * team_ + member_) * kLanes + i % kLanes;
  }

  // A bit for each element that it has.
  [[nodiscard]] __device__ unsigned present() const { return (1U << count_) - 1; }

  // Calls `visit(i)` for each element that it has.
  __device__ void each(const auto& visit) const {
#pragma unroll
    for (unsigned i = 0; i < kShareLength<T>; ++i) {
      if (i % kLanes == 0 && i >= count_) break;
      if (i < count_) visit(i);
    }
  }

  [[nodiscard]] __device__ Elements load(const T* part) const {
    Elements elements{};
    if (!moves_packs(part)) {
      each([&](unsigned i) { elements[i] = part[place(i)]; });
      return elements;
    }
    portable::array<Pack<T>, kPacks> packs{};
#pragma unroll
    for (unsigned k = 0; k < kPacks; ++k) {
      if (has_pack(k)) packs[k] = reinterpret_cast<const Pack<T>*>(part)[k * team_ + member_];
    }
    return ulpgate::bit_cast<Elements>(packs);
  }

  __device__ void store(const Elements& elements, T* part) const {
    if (!moves_packs(part)) return each([&](unsigned i) { part[place(i)] = elements[i]; });
    const auto packs = ulpgate::bit_cast<portable::array<Pack<T>, kPacks>>(elements);
#pragma unroll
    for (unsigned k = 0; k < kPacks; ++k) {
      if (has_pack(k)) reinterpret_cast<Pack<T>*>(part)[k * team_ + member_] = packs[k];
    }
  }

 private:
  static constexpr unsigned kPacks = kShareLength<T> / kLanes;

  [[nodiscard]] __device__ bool has_pack(unsigned k) const { return k * kLanes < count_; }
  [[nodiscard]] __device__ bool moves_packs(const T* part) const {
    return is_in_packs_ && is_aligned_for<kLanes>(part);
  }

  unsigned team_;
  unsigned member_;
  bool is_in_packs_;
  unsigned count_;
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
