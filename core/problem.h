#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ulpgate/types.h"

namespace ulpgate {

// Far above any machine's memory, and low enough that no count of bytes overflows.
inline constexpr std::uint64_t kMaxElements = std::uint64_t{1} << 40;
inline constexpr std::uint64_t kDefaultSeed = 1;

struct RangeBounds {
  double start = 0;
  double stop = 0;
  double step = 1;

  bool operator==(const RangeBounds&) const = default;
};

// What is to be computed, whoever computes it.
struct Problem {
  std::string op{};
  Types types{};
  std::optional<Order> order{};
  std::optional<Direction> direction{};
  // A family's name, a file's base name and hash, or a range's bounds.
  std::string input{};
  std::uint64_t n = 0;
  std::uint64_t seed = kDefaultSeed;
  // Where a file input is read from.
  std::string path{};
  // Set for a range that was given by its bounds and not by a family.
  std::optional<RangeBounds> bounds{};

  bool operator==(const Problem&) const = default;
};

using Axis = std::pair<std::string, std::string>;

// The axes that apply, after `op`, in the order of a case's name.
std::vector<Axis> axes_of(const Problem& problem);

// sort/dtype:f32/order:total/direction:asc/input:normal/n:1048576
std::string name_of(const Problem& problem);

// start=-10_stop=10_step=0.01
std::string name_of(const RangeBounds& bounds);

}  // namespace ulpgate
