#pragma once

#include <deque>
#include <string>

#include "core/problem.h"
#include "ulpgate/variant.h"

namespace ulpgate {

// One variant, for one combination of types.
struct Kernel {
  std::string op;
  Types types;
  // Its caveat is empty where it does not apply to these types.
  Options options;
  detail::ErasedKernel call;

  [[nodiscard]] bool has_caveat() const { return !options.caveat.empty(); }
  [[nodiscard]] bool is_supported() const {
    return options.is_supported == nullptr || options.is_supported(types);
  }
  [[nodiscard]] bool runs_in(Ftz ftz) const { return options.ftz.value_or(ftz) == ftz; }
  [[nodiscard]] bool solves(const Problem& problem) const;
  [[nodiscard]] std::size_t scratch_bytes(std::size_t n, int threads) const;
};

// In order of registration, which is the same in every process of one executable.
const std::deque<Kernel>& all_kernels();

// Registration runs before main and cannot report, so main asks. Throws a UsageError for a
// malformed name, and for two kernels that would share a case's name.
void check_registrations();

}  // namespace ulpgate
