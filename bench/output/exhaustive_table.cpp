#include "bench/output/exhaustive_table.h"

#include <fmt/format.h>

#include "bench/exec/reproduce.h"
#include "bench/output/terminal.h"
#include "core/text.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

Task input_numbered(std::uint64_t number, const Swept& one) {
  const Problem& kind = one.subject.problem;
  const Operation& operation = operation_named(kind.op);
  return {operation, operation.inputs_from(kind, number, 1)};
}

Task first_wrong_of(const Swept& one) { return input_numbered(one.tally.first_wrong, one); }

std::string operands_in(const Task& task) {
  Names operands;
  for (const Operand& operand : task.operands()) operands.push_back(value_text(operand.values, 0));
  return join(operands, " and ");
}

std::string counterexample_of(const Swept& one) {
  if (one.tally.wrong == 0) return "";
  const WrongElement& wrong = one.tally.counterexample.value();
  const Task task = first_wrong_of(one);
  return fmt::format("{} gave {}{} ({}), not {} ({})",
                     task.problem().n == 1 ? operands_in(task) : wrong.input, wrong.output_prefix(),
                     wrong.got, wrong.got_bits, wrong.expected, wrong.expected_bits);
}

Style style_of_swept(const Swept& one) {
  if (!one.is_failure()) return Style::plain;
  return one.fails_the_gate() ? Style::failure : Style::warning;
}

// Once for each variant, since the other mode mostly says the same.
std::string details_of_swept(const std::vector<Swept>& swept) {
  std::string text;
  std::vector<std::string> told;
  for (const Swept& one : swept) {
    const Case& c = one.subject;
    if (!one.is_failure() || contains(told, c.variant() + one.tally.damage)) continue;
    told.push_back(c.variant() + one.tally.damage);
    text += fmt::format(
        "  {}: {}\n", styled(c.variant() + ", FTZ " + name_of(c.mode.ftz), style_of_swept(one)),
        one.tally.damage.empty() ? "reproduce: " + eval_command_for(c, first_wrong_of(one)).value()
                                 : one.tally.damage);
  }
  return text;
}

}  // namespace

std::string exhaustive_table(const std::vector<Swept>& swept) {
  Tally all;
  for (const Swept& one : swept) all.add(one.tally);
  const auto row_of = [&](const std::vector<std::string>& texts, Style style) {
    std::vector<Cell> row;
    row.reserve(texts.size());
    for (const std::string& text : texts) row.push_back({text, style});
    // The columns that only arithmetic fills.
    if (all.max_err_ulp < 0) row.erase(row.begin() + 5, row.begin() + 7);
    if (all.flushed == 0) row.erase(row.begin() + 4);
    return row;
  };
  std::vector<std::vector<Cell>> rows{row_of({"variant", "FTZ", "tried", "wrong", "flushed", "ulps",
                                              "at", all.wrong > 0 ? "the first" : ""},
                                             Style::faint)};
  for (const Swept& one : swept) {
    const Tally& tally = one.tally;
    rows.push_back(
        row_of({one.subject.variant(), name_of(one.subject.mode.ftz), with_commas(tally.tried),
                with_commas(tally.wrong) + (tally.damage.empty() ? "" : ", then stopped"),
                with_commas(tally.flushed), fmt::format("{:.4g}", tally.max_err_ulp),
                operands_in(input_numbered(tally.worst, one)), counterexample_of(one)},
               style_of_swept(one)));
  }
  const Case& c = swept.front().subject;
  const std::string title =
      fmt::format("{}, every input, on {}{}", title_of_settings(c.problem), name_of(c.device()),
                  c.mode.isa.empty() ? "" : " with " + c.mode.isa);
  return styled(title, Style::heading) + "\n" + aligned(rows) + details_of_swept(swept);
}

std::string exhaustive_verdict(bool failed) {
  if (!failed) return "Every variant without a caveat is right on every input.\n";
  return styled("A variant without a caveat FAILED THE GATE on the way through every input.",
                Style::failure) +
         "\n";
}

}  // namespace ulpgate
