// What the operations share whose output element i depends on the inputs at i alone.
#pragma once

#include <functional>

#include "validate/numbers/float_format.h"
#include "validate/operation.h"
#include "validate/ops/pair_rules.h"
#include "validate/ops/readings.h"

namespace ulpgate {

// With operands named x, y and z.
Declaration declare_elementwise(std::string_view name, std::vector<Types> types,
                                std::size_t operands);

template <class Signature, class... Further>
Declaration declare(std::size_t operands = 1) {
  return declare_elementwise(Signature::name,
                             types_of(typename Signature::Forms{}, typename Further::Forms{}...),
                             operands);
}

class ElementwiseOperation : public Operation {
 public:
  // `hard_pairs` is for two operands or more.
  explicit ElementwiseOperation(Declaration declaration, PairRule hard_pairs = every_hard_pair)
      : Operation(std::move(declaration)), hard_pairs_(hard_pairs) {}

  // For float types: the families that they share with the sorts, and the corpus for as many
  // operands as there are.
  [[nodiscard]] Array generate(const Problem& problem, std::size_t input) const override;
  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override;
  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override;
  [[nodiscard]] Readings readings() const override {
    return {{Convention::flush, with_flushed_operands}};
  }
  // An input's number is the bits of its operands, with the first lowest.
  [[nodiscard]] std::optional<std::uint64_t> count_inputs(const Problem& kind) const override;
  [[nodiscard]] Instance inputs_from(const Problem& kind, std::uint64_t first,
                                     std::size_t count) const override;

 private:
  PairRule hard_pairs_;
};

std::vector<Instance> instances_of(const Problem& kind, std::vector<Array> arrays);

// Whether `actual` is an answer for element `index`, though it is not the one expected.
using Allowance = std::function<bool(std::size_t index, std::uint64_t actual)>;

// With FTZ on, each subnormal operand may be read as a zero of its sign. Whether `allows` holds for
// the elements at `index` in some such reading, which it is given as an array of their bits.
template <class Allows>
bool in_some_reading(const Operands& operands, std::size_t index, const Allows& allows) {
  const FloatFormat format = format_of(operands.front().values.dtype());
  std::array<std::uint64_t, detail::kMostBuffers> read{};
  for (unsigned flushed = 1U << operands.size(); flushed-- > 0;) {
    bool is_a_reading = true;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      read[k] = operands[k].values[index];
      if ((flushed >> k & 1) == 0) continue;
      is_a_reading &= format.is_subnormal(read[k]);
      read[k] &= format.sign_bit();
    }
    if (is_a_reading && allows(read)) return true;
  }
  return false;
}

// Accepts the bits expected, any NaN for a NaN, whatever `allows` does, and with FTZ on whatever
// `allows_flushed` does.
std::unique_ptr<Judge> make_exact_judge(Operands operands, Array expected,
                                        Allowance allows_flushed = {}, Allowance allows = {});

}  // namespace ulpgate
