#pragma once

#include <memory>

#include "ulpgate/rows.h"
#include "validate/judge.h"

namespace ulpgate {

struct TopkContract {
  Rows rows;
  std::size_t k;
  Ordering ordering;
};

std::unique_ptr<Judge> make_topk_judge(Operand x, const TopkContract& contract);

// The same verdict in one pass over `x`, with no reference.
bool is_topk_of(ArrayView x, ArrayView indices, const TopkContract& contract);

}  // namespace ulpgate
