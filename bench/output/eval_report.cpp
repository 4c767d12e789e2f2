#include "bench/output/eval_report.h"

#include <fmt/format.h>

#include "bench/output/json.h"
#include "bench/output/terminal.h"
#include "core/text.h"
#include "validate/numbers/integer_format.h"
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

// The cells before the values.
std::vector<Cell> verdict_cells(const Evaluated& result, bool with_ulps) {
  const Style style = style_of(result);
  std::vector<Cell> row{{result.variant, style},
                        {where_text(result), style},
                        {name_of(result.mode.ftz), style},
                        {status_text(result.outcome), style}};
  const std::optional<double> ulps = result.outcome.max_err_ulp();
  if (with_ulps) row.push_back({ulps ? fmt::format("{:.4g}", *ulps) : "", style});
  return row;
}

Json json_of(Dtype dtype, std::uint64_t bits) {
  if (is_float(dtype)) return bits_text(dtype, bits);
  const __int128_t value = integer_value(limits_of(dtype), bits);
  return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(bits);
}

Json json_of(ArrayView values) {
  const ArrayView parts = values.parts();
  const auto part = [&](std::size_t i) { return json_of(parts.dtype(), parts[i]); };
  Json list = Json::array();
  for (std::size_t i = 0; i < values.size(); ++i) {
    list.push_back(is_complex(values.dtype()) ? Json::array({part(2 * i), part(2 * i + 1)})
                                              : part(i));
  }
  return list;
}

// `key` is the first output. Where there are several, `key`s has all of them by name.
void add_outputs(Json& to, const std::string& key, const std::vector<Array>& arrays,
                 const Extents& declared) {
  to[key] = arrays.empty() ? Json() : json_of(arrays.front().view());
  if (declared.size() == 1) return;
  Json& all = to[key + "s"];
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    all[std::string(declared[i].name)] = json_of(arrays[i].view());
  }
}

Json json_of(const Evaluated& result, const Extents& declared) {
  const Outcome& outcome = result.outcome;
  std::optional<DeviceKind> kind;
  if (result.device) kind = result.device->kind;
  const auto only_on = [&](DeviceKind device, int value) {
    return kind == device ? Json(value) : Json();
  };
  Json entry{{"variant", result.variant},
             {"device", name_of(kind)},
             {"threads", only_on(DeviceKind::cpu, result.mode.threads)},
             {"gpu", only_on(DeviceKind::gpu, result.device.value_or(DeviceId{}).index)},
             {"isa", result.mode.isa},
             {"ftz", name_of(result.mode.ftz)},
             {"caveat", result.caveat},
             {"status", name_of(outcome.status())},
             {"mismatches", outcome.mismatches()},
             {"max_err_ulp", outcome.max_err_ulp()},
             {"flushed", outcome.flushed()},
             {"detail", outcome.detail()}};
  add_outputs(entry, "output", result.outputs, declared);
  return entry;
}

}  // namespace

void print_as_text(const Evaluation& evaluation) {
  const Task& task = *evaluation.task;
  const bool with_ulps =
      std::any_of(evaluation.results.begin(), evaluation.results.end(),
                  [](const Evaluated& result) { return result.outcome.max_err_ulp().has_value(); });
  std::vector<std::vector<Cell>> rows(1);
  for (const std::string name : {"variant", "device", "FTZ", "status", "ulps", "values"}) {
    if (with_ulps || name != "ulps") rows.front().push_back({name, Style::faint});
  }
  const auto add_row = [&](std::vector<Cell> row, Cell values) {
    row.resize(rows.front().size() - 1);
    row.push_back(std::move(values));
    rows.push_back(std::move(row));
  };
  const auto add_output_rows = [&](std::vector<Cell> row, const std::vector<Array>& outputs,
                                   Style style) {
    if (outputs.empty()) add_row(row, {});
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::string name =
          outputs.size() == 1 ? "" : fmt::format("{}: ", task.outputs()[i].name);
      add_row(std::exchange(row, {}), {name + values_text(outputs[i].view()), style});
    }
  };
  for (const auto& [name, values] : task.operands()) {
    add_row({{task.operands().size() == 1 ? "input" : std::string(name), Style::heading}},
            {values_text(values)});
  }
  add_output_rows({{"reference", Style::heading}}, evaluation.references, Style::plain);

  std::string details;
  std::vector<std::string> told;
  for (const Evaluated& result : evaluation.results) {
    add_output_rows(verdict_cells(result, with_ulps), result.outputs, style_of(result));
    const std::string telling = result.variant + where_text(result) + result.outcome.detail();
    if (result.outcome.status() == Status::pass || contains(told, telling)) continue;
    told.push_back(telling);
    const std::string who = fmt::format("{}, FTZ {}", result.variant, name_of(result.mode.ftz));
    details +=
        fmt::format("\n{}: {}\n", styled(who, style_of(result)), result.outcome.detail("\n  "));
    if (!result.caveat.empty()) details += fmt::format("  caveat: {}\n", result.caveat);
  }
  print(styled(title_of(task.problem()), Style::heading) + "\n" + aligned(rows) + details);
}

// A tree of a million values for every variant would not fit, so each result is made and written in
// turn, into the list that ends the document.
void print_as_json(const Evaluation& evaluation) {
  const Extents& declared = evaluation.task->outputs();
  Json document;
  add_outputs(document, "reference", evaluation.references, declared);
  document["results"] = Json::array();
  const std::string frame = json_text(std::exchange(document, {}));
  const std::size_t list_end = frame.rfind(']');
  print(frame.substr(0, list_end));
  for (const Evaluated& result : evaluation.results) {
    print((&result == evaluation.results.data() ? "\n" : ",\n") +
          json_text(json_of(result, declared)));
  }
  print(frame.substr(list_end) + "\n");
}

}  // namespace ulpgate
