#pragma once

#include <deque>
#include <memory>
#include <string>

#include "core/problem.h"
#include "ulpgate/variant.h"

namespace ulpgate {

class Guest;

// One variant, for one combination of types.
struct Kernel {
  std::string op;
  Types types;
  // Its caveat is empty where it does not apply to these types, and `ulps` is theirs.
  Options options;
  detail::ErasedKernel call;
  // Null for compiled code.
  std::shared_ptr<Guest> guest{};
  // The parameters of which it covers only one value.
  std::vector<Axis> restrictions{};
  // What tells it from every other kernel, in any process.
  std::string key{};
  // What it says to a problem that asks for fewer ulps than it states.
  std::string looseness{};

  // Empty where none applies.
  [[nodiscard]] std::string_view caveat_in(Ftz ftz) const {
    return options.caveat_ftz.value_or(ftz) == ftz ? options.caveat : "";
  }
  // The problem with the bound that the kernel states; none if either has no bound.
  [[nodiscard]] std::optional<Problem> as_stated(Problem problem) const;
  [[nodiscard]] bool is_looser_than(const Problem& problem) const;
  [[nodiscard]] bool is_supported() const;
  [[nodiscard]] bool runs_in(Ftz ftz) const { return options.ftz.value_or(ftz) == ftz; }
  [[nodiscard]] bool solves(const Problem& problem) const;
  [[nodiscard]] std::size_t scratch_bytes(const Problem& problem, int threads) const;
};

// Fills in its restrictions, its key and its looseness.
void add_kernel(Kernel kernel);
const std::deque<Kernel>& all_kernels();
// Null if there is none.
const Kernel* kernel_with_key(std::string_view key);
bool has_kernel(std::string_view op, Types types);

// Registration runs before main and cannot report, so main asks. Throws a UsageError for a
// malformed name, and for two kernels that would share a case's name.
void check_kernels();

}  // namespace ulpgate
