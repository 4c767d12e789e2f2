// Each planted fault is registered twice: `NAME` always has it, so the edge corpus meets it first;
// `NAME_late` hides it from the corpus, so it is left to the later checks.
#pragma once

#include <deque>
#include <string>

#include "ulpgate/variant.h"

namespace ulpgate::planted {

inline constexpr std::size_t kLateLength = 40'009;

// At one length, and only in a worker that has met no other: the corpus follows a kernel to every
// length that is timed, but starts with short ones.
inline bool is_late(std::size_t n) {
  static bool has_met_the_corpus = false;
  has_met_the_corpus |= n != kLateLength;
  return !has_met_the_corpus;
}

// `make_kernel(strikes)` gives a kernel that has the fault when `strikes(n)`.
template <class Op, class MakeKernel>
bool plant(Options options, MakeKernel make_kernel) {
  using Strikes = bool (*)(std::size_t);
  const Variant<Op> always(options, make_kernel(Strikes{[](std::size_t n) { return n > 0; }}));
  static std::deque<std::string> names;
  options.name = names.emplace_back(std::string(options.name) + "_late");
  const Variant<Op> late(options, make_kernel(Strikes{is_late}));
  return true;
}

}  // namespace ulpgate::planted
