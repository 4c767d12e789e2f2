#include "bench/output/eval_report.h"

#include <fmt/format.h>

#include <cmath>

#include "bench/output/json_text.h"
#include "bench/output/terminal.h"
#include "core/text.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

// The middle of a long array is left out.
std::string values_text(ArrayView values) {
  const bool floats = is_float(part_of(values.dtype()));
  const std::size_t most = floats ? 8 : 24;
  const std::size_t at_each_end = floats ? 2 : 8;
  std::vector<std::string> words;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values.size() > most && i == at_each_end) {
      words.emplace_back("...");
      i = values.size() - at_each_end;
    }
    words.push_back(floats ? value_text(values, i) : decimal_text(values.dtype(), values[i]));
  }
  return words.empty() ? "(empty)" : join(words, floats ? "  " : " ");
}

std::string where_text(const Evaluated& result) {
  const std::string device = (result.device ? name_of(*result.device) : "") +
                             (result.mode.isa.empty() ? "" : " " + result.mode.isa);
  return result.mode.threads == 1 ? device : fmt::format("{} x{}", device, result.mode.threads);
}

Style style_of(const Evaluated& result) {
  if (!result.outcome.is_failure()) return Style::plain;
  return result.caveat.empty() ? Style::failure : Style::warning;
}

std::string status_text(const Outcome& outcome) {
  const std::uint64_t flushed = outcome.flushed().value_or(0);
  return name_of(outcome.status()) +
         (flushed == 0 ? "" : fmt::format(", {} flushed", with_commas(flushed)));
}

std::vector<Cell> row_of(const Evaluated& result, bool with_ulps) {
  const Style style = style_of(result);
  std::vector<Cell> row{{result.variant, style},
                        {where_text(result), style},
                        {name_of(result.mode.ftz), style},
                        {status_text(result.outcome), style}};
  const std::optional<double> ulps = result.outcome.max_err_ulp();
  if (with_ulps) row.push_back({ulps ? fmt::format("{:.4g}", *ulps) : "", style});
  row.push_back({result.output ? values_text(result.output->view()) : "", style});
  return row;
}

std::string json_of(Dtype dtype, std::uint64_t bits) {
  return is_float(dtype) ? '"' + bits_text(dtype, bits) + '"' : decimal_text(dtype, bits);
}

std::string json_of(ArrayView values) {
  const ArrayView parts = values.parts();
  const auto part = [&](std::size_t i) { return json_of(parts.dtype(), parts[i]); };
  std::string text = "[";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text += ", ";
    text += is_complex(values.dtype()) ? fmt::format("[{}, {}]", part(2 * i), part(2 * i + 1))
                                       : part(i);
  }
  return text + "]";
}

template <class Number>
std::string json_of(std::optional<Number> number) {
  return number && std::isfinite(*number) ? fmt::format("{}", *number) : "null";
}

std::string json_of(const Evaluated& result) {
  const Outcome& outcome = result.outcome;
  std::optional<DeviceKind> kind;
  if (result.device) kind = result.device->kind;
  const auto only_on = [&](DeviceKind device, int value) {
    return kind == device ? std::to_string(value) : "null";
  };
  return fmt::format(
      R"({{"variant": "{}", "device": "{}", "threads": {}, "gpu": {}, "isa": "{}", "ftz": "{}", "caveat": {}, )"
      R"("status": "{}", "mismatches": {}, "max_err_ulp": {}, "flushed": {}, "detail": {}, )"
      R"("output": {}}})",
      result.variant, name_of(kind), only_on(DeviceKind::cpu, result.mode.threads),
      only_on(DeviceKind::gpu, result.device.value_or(DeviceId{}).index), result.mode.isa,
      name_of(result.mode.ftz), json_string(result.caveat), name_of(outcome.status()),
      json_of(outcome.mismatches()), json_of(outcome.max_err_ulp()), json_of(outcome.flushed()),
      json_string(outcome.detail()), result.output ? json_of(result.output->view()) : "null");
}

}  // namespace

void print_as_text(const Evaluation& evaluation) {
  const bool with_ulps =
      std::any_of(evaluation.results.begin(), evaluation.results.end(),
                  [](const Evaluated& result) { return result.outcome.max_err_ulp().has_value(); });
  const auto given_row = [&](const char* name, const Array& values) {
    std::vector<Cell> row(with_ulps ? 6 : 5);
    row.front() = {name, Style::heading};
    row.back() = {values_text(values.view())};
    return row;
  };
  std::vector<std::vector<Cell>> rows(1);
  for (const std::string name : {"variant", "device", "FTZ", "status", "ulps", "values"}) {
    if (with_ulps || name != "ulps") rows.front().push_back({name, Style::faint});
  }
  const auto& [problem, x, y] = evaluation.instance;
  if (!problem.bounds) rows.push_back(given_row(y.size() == 0 ? "input" : "x", x));
  if (y.size() != 0) rows.push_back(given_row("y", y));
  rows.push_back(given_row("reference", evaluation.reference));

  std::string details;
  std::vector<std::string> told;
  for (const Evaluated& result : evaluation.results) {
    rows.push_back(row_of(result, with_ulps));
    const std::string telling = result.variant + where_text(result) + result.outcome.detail();
    if (result.outcome.status() == Status::pass || contains(told, telling)) continue;
    told.push_back(telling);
    const std::string who = fmt::format("{}, FTZ {}", result.variant, name_of(result.mode.ftz));
    details += fmt::format("\n{}: {}\n", styled(who, style_of(result)),
                           join(split(result.outcome.detail(), "; input "), "\n  input "));
    if (!result.caveat.empty()) details += fmt::format("  caveat: {}\n", result.caveat);
  }
  print(styled(title_of(problem), Style::heading) + "\n" + aligned(rows) + details);
}

// Written piece by piece: a document tree of a million values for each variant would not fit.
void print_as_json(const Evaluation& evaluation) {
  print("{\"reference\": " + json_of(evaluation.reference.view()) + ",\n \"results\": [");
  for (const Evaluated& result : evaluation.results) {
    print((&result == evaluation.results.data() ? "\n  " : ",\n  ") + json_of(result));
  }
  print("]}\n");
}

}  // namespace ulpgate
