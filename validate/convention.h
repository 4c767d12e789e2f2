// The well-known ways in which other libraries depart from a contract.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate {

// Their numbers are the values in a .conventions.npy file.
enum class Convention : std::uint8_t {
  none,
  payload,
  twice,
  flush,
  nans_last,
  nans,
  total,
  lowest_integer,
  wraps,
  undefined,
  through_f16,
  ties_away,
  other_overflow,
  skips_nan,
  either_zero,
};

// A sentence about an output that follows it.
constexpr std::string_view meaning_of(Convention convention) {
  switch (convention) {
    case Convention::none: break;
    case Convention::flush: return "It flushes: it reads or writes subnormals as zeros.";
    case Convention::payload: return "It changes only the sign or payload of NaNs.";
    case Convention::nans_last:
      return "It puts NaNs last when descending too, as a sort of the negated values does.";
    case Convention::nans: return "It ranks NaNs otherwise or not at all, and the rest rightly.";
    case Convention::total:
      return "It follows IEEE 754's total order, in which -0 comes before +0; see --order total.";
    case Convention::wraps:
      return "It wraps: out of range it keeps the integer's low bits, where the contract "
             "saturates.";
    case Convention::lowest_integer:
      return "It gives the lowest integer for a NaN or a value out of range, as x86 does.";
    case Convention::undefined:
      return "It differs only at NaNs and values out of range, for which C defines no result.";
    case Convention::twice:
      return "It rounds twice, through f32, where IEEE 754 rounds a conversion once.";
    case Convention::through_f16:
      return "It rounds twice, through f16, where the contract rounds once.";
    case Convention::ties_away: return "It rounds ties away from zero, and not to even.";
    case Convention::other_overflow:
      return "It follows the other convention for values past the greatest; see --overflow.";
    case Convention::skips_nan:
      return "It passes over a NaN and gives the other operand, as C's fmin and fmax do.";
    case Convention::either_zero: return "It takes -0 and +0 as equal, and gives either.";
  }
  return "";
}

}  // namespace ulpgate
