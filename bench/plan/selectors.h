// The selectors of the command line, as typed. An empty list means that the flag was not given.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/problem.h"

namespace ulpgate {

using NamesBy = std::map<std::string, Names>;

// A cross product past this is a slip, not a plan: it would run for days.
inline constexpr std::size_t kMaxCases = 100'000;

struct ProblemSelectors {
  Names op{};
  Names dtype{};
  Names to{};
  // By their names. A bound has one value.
  NamesBy parameters{};
  // Families and paths.
  Names input{};
  Names n{};

  bool operator==(const ProblemSelectors&) const = default;
};

struct SolverSelectors {
  Names variant{};
  Names device{};
  Names ftz{};
  Names threads{};
  Names gpu{};
  Names isa{};

  bool operator==(const SolverSelectors&) const = default;
};

// The part `index`, from 1, of `count`.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;
};

struct Selectors {
  std::optional<std::string> preset{};
  ProblemSelectors problem{};
  SolverSelectors solver{};
  std::optional<std::string> filter{};
  std::optional<std::string> cases_file{};
  std::optional<Shard> shard{};
  std::uint64_t seed = kDefaultSeed;
};

// What the user should know of a selection that is not wrong, such as a part that was left out.
using Notes = std::vector<std::string>;

}  // namespace ulpgate
