#pragma once

#include <memory>

#include "ulpgate/rows.h"
#include "validate/judge.h"
#include "validate/ops/row_references.h"

namespace ulpgate {

struct RowContract {
  RowKind kind;
  Rows rows;
  double ulps;
  // Of a norm.
  double eps = 0;
};

std::unique_ptr<Judge> make_row_judge(Operand x, const RowContract& contract);

}  // namespace ulpgate
