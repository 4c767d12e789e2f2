#include "validate/ops/array_reference.h"

#include "core/activity.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {
namespace {

// Bit k of `flushed` says that the subnormals of operand k are read as zeros.
std::vector<Doubles> reading_of(const Operands& operands, unsigned flushed) {
  const FloatFormat format = format_of(operands.front().values.dtype());
  std::vector<Doubles> reading;
  for (const Operand& operand : operands) {
    const bool flushes = (flushed >> reading.size() & 1) != 0;
    Doubles& values = reading.emplace_back(operand.values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint64_t bits = operand.values[i];
      values[i] =
          format.to_double(flushes && format.is_subnormal(bits) ? bits & format.sign_bit() : bits);
    }
  }
  return reading;
}

unsigned those_with_subnormals(const Operands& operands) {
  const FloatFormat format = format_of(operands.front().values.dtype());
  unsigned found = 0;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    for (std::size_t i = 0; i < operands[k].values.size(); ++i) {
      if (format.is_subnormal(operands[k].values[i])) found |= 1U << k;
    }
  }
  return found;
}

}  // namespace

std::unique_ptr<Judge> make_array_judge(const Operands& operands, const ArrayFunction& reference,
                                        const ArrayFunction& magnitude, Accuracy accuracy) {
  const auto evaluate = [&](const ArrayFunction& function, unsigned flushed) {
    return run_users_code(Doing::reference,
                          [&] { return function(reading_of(operands, flushed)); });
  };
  const auto answers = std::make_shared<std::vector<Doubles>>(1U << operands.size());
  const unsigned flushable = those_with_subnormals(operands);
  for (unsigned flushed = 0; flushed < answers->size(); ++flushed) {
    if ((flushed & ~flushable) == 0) (*answers)[flushed] = evaluate(reference, flushed);
  }
  RealFormula formula{[answers, operands](std::size_t i, std::span<const double> read) {
    const FloatFormat format = format_of(operands.front().values.dtype());
    unsigned flushed = 0;
    for (std::size_t k = 0; k < operands.size(); ++k) {
      if (read[k] == 0 && format.is_subnormal(operands[k].values[i])) flushed |= 1U << k;
    }
    return Real((*answers)[flushed][i]);
  }};
  if (magnitude) formula.magnitudes = std::make_shared<Doubles>(evaluate(magnitude, 0));
  return make_real_judge(operands, formula, accuracy);
}

}  // namespace ulpgate
