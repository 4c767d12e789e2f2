#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/names.h"
#include "ulpgate/rows.h"

namespace ulpgate {

// Far above any machine's memory, and low enough that no count of bytes overflows.
inline constexpr std::uint64_t kMaxElements = std::uint64_t{1} << 40;
inline constexpr std::uint64_t kDefaultSeed = 1;

// The parameter that bounds a function's error. A kernel may state a value of its own for it.
inline constexpr std::string_view kUlps = "ulps";
inline constexpr double kLeastUlps = 0.5;
// The parameter of an operation on rows that gives their length.
inline constexpr std::string_view kCols = "cols";

// What a parameter is to the gate.
enum class Role : std::uint8_t {
  contract,  // it changes the contract, so each value has its own verdict of conformance
  varied,    // it is varied inside the edge corpus
  bound,     // with the operation's other bounds, it takes the place of an input
};

// The value of one parameter.
struct Setting {
  std::string name{};
  Role role = Role::contract;
  std::string text{};
  // Of a choice, the value of its enumerator.
  double value = 0;
  bool is_choice = false;

  bool operator==(const Setting&) const = default;
};

// What is to be computed, whoever computes it.
struct Problem {
  std::string op{};
  Types types{};
  // In the order that the operation declares.
  std::vector<Setting> settings{};
  // A family's name, a file's base name and hash, or the bounds.
  std::string input{};
  std::uint64_t n = 0;
  std::uint64_t seed = kDefaultSeed;
  // Where a file input is read from.
  std::string path{};

  // Null for a parameter that is not set.
  [[nodiscard]] const Setting* find(std::string_view parameter) const;
  [[nodiscard]] double value_of(std::string_view parameter) const;
  [[nodiscard]] bool has_rows() const { return find(kCols) != nullptr; }
  // One, if `cols` is not set.
  [[nodiscard]] Rows rows() const;
  // Empty unless the problem was given by its bounds.
  [[nodiscard]] std::vector<Setting> bounds() const;
  // Whether the input is a user's file or bounds, and so the same in every call.
  [[nodiscard]] bool repeats() const { return !path.empty() || !bounds().empty(); }

  bool operator==(const Problem&) const = default;
};

using Axis = std::pair<std::string, std::string>;

// The axes that apply, after `op`, in the order of a case's name.
std::vector<Axis> axes_of(const Problem& problem);

// /dtype:f32/order:total
std::string name_of(const std::vector<Axis>& axes);
// sort/dtype:f32/order:total/direction:asc/input:normal/n:1048576
std::string name_of(const Problem& problem);

// With that family in place of its input, which may be a file or bounds.
Problem with_input(Problem problem, std::string family);

// The part of a problem that has one edge corpus and one verdict of conformance: the operation,
// the types, and the parameters that change the contract.
Problem kind_of(const Problem& problem);
// sort/dtype:f32/order:total
std::string name_of_kind(const Problem& problem);

// A choice by itself, and a number with its name: total, k=50
Names words_of(const std::vector<Setting>& settings);
// The operation, the types and the settings: cast, f32, i32
Names words_of(const Problem& problem);

}  // namespace ulpgate
