// An element-wise operation that a user defines, in whatever language its reference is.
#pragma once

#include "ulpgate/operation.h"
#include "validate/operation.h"

namespace ulpgate {

struct OwnDefinition {
  std::string name;
  std::size_t operands;
  Accuracy accuracy;
  // The bits of precision in the reference's arithmetic.
  int precision;
  std::function<std::unique_ptr<Judge>(const Operands&)> make_judge;
};

std::unique_ptr<Operation> make_own_operation(OwnDefinition definition);
void register_own_operation(OwnDefinition definition);

}  // namespace ulpgate
