// What the operations share for which each row is a problem of its own.
#pragma once

#include "ulpgate/rows.h"
#include "validate/operation.h"

namespace ulpgate {

class RowOperation : public Operation {
 public:
  // Adds the families, and `cols` as the last parameter.
  explicit RowOperation(Declaration declaration);

  // Without `cols`, the input is one row.
  void settle(Problem& problem) const override;
  [[nodiscard]] Array generate(const Problem& problem, std::size_t input) const override;
  [[nodiscard]] std::vector<Instance> corpus(const Problem& kind) const override;
  [[nodiscard]] std::vector<Recipe> corpus_at(const Problem& problem) const override;

 protected:
  // An entry of a preset, with the usual value of each parameter.
  [[nodiscard]] Problem shaped(Dtype dtype, const std::string& input, Rows rows) const;
  // For `sorted` and `reversed`.
  [[nodiscard]] std::uint64_t bytes_to_generate(const Problem& problem) const;
};

// row 2 of 16 = [1, 2, 3], or for a long one its place and extremes.
std::string row_text(Operand x, Rows rows, std::size_t row);

}  // namespace ulpgate
