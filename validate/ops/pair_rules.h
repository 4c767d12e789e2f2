// Rules that construct the hard pairs of operands of comparisons and of arithmetic.
#pragma once

#include "validate/ops/bit_rules.h"

namespace ulpgate {

using PairRule = PairCases (*)(FloatFormat);

// The key neighbours, in both orders.
PairCases hard_comparisons(FloatFormat format);
// Sums and differences that are a tie plus or minus a lone bit, at every gap between the exponents.
// A subnormal sum is exact, and there the key neighbours cancel to one bit.
PairCases hard_sums(FloatFormat format);
// Normal and subnormal products that are a tie, or a tie plus or minus a lone bit.
PairCases hard_products(FloatFormat format);
// Exact quotients, subnormal ties, and the quotients that come nearest to a midpoint.
PairCases hard_quotients(FloatFormat format);
// For an operation of which nothing is known.
PairCases every_hard_pair(FloatFormat format);

}  // namespace ulpgate
