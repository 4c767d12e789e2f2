// What the digits of a decimal say of the value that was printed.
#pragma once

#include <optional>
#include <string>

#include "validate/numbers/float_format.h"

namespace ulpgate {

class WrittenDigits {
 public:
  // None for a word that is no decimal, such as inf or a bit pattern.
  static std::optional<WrittenDigits> of(const std::string& word);

  // Whether `value`, rounded to as many digits, would read the same.
  [[nodiscard]] bool describe(double value) const { return is_within(value, unit_); }
  // Of the values that a framework would print so, the nearest to `wanted`.
  [[nodiscard]] std::optional<std::uint64_t> nearest_to(FloatFormat format,
                                                        std::uint64_t wanted) const;

 private:
  [[nodiscard]] bool is_within(long double value, long double unit) const;

  long double value_ = 0;
  // Of the last digit that is written, and of the last that the printer had.
  long double unit_ = 0;
  long double printers_unit_ = 0;
};

}  // namespace ulpgate
