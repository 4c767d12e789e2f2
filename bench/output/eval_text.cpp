#include <fmt/format.h>

#include "bench/output/eval_report.h"
#include "bench/output/terminal.h"
#include "core/text.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

// A line of the table.
struct Entry {
  // The cells before the values.
  std::vector<Cell> cells;
  std::optional<ArrayView> values{};
  // Of one of several outputs.
  std::string name{};
  Style style = Style::plain;
  // A variant that passed gets only one line.
  bool is_brief = false;
};

std::string element_word(ArrayView values, std::size_t index, bool with_bits) {
  const Dtype dtype = values.dtype();
  if (is_complex(dtype)) return value_text(values, index);
  const bool needs_bits =
      is_float(dtype) &&
      (with_bits || (format_of(dtype).is_nan(values[index]) &&
                     format_of(dtype).magnitude(values[index]) != format_of(dtype).quiet_nan()));
  return needs_bits ? value_text(dtype, values[index]) : decimal_text(dtype, values[index]);
}

// The middle of a long array is left out.
Names lines_of(const Entry& entry, bool with_bits, std::size_t width) {
  if (!entry.values) return {""};
  const ArrayView values = *entry.values;
  const bool floats = is_float(part_of(values.dtype()));
  const std::size_t most = floats ? 8 : 24;
  const std::size_t at_each_end = floats ? 2 : 8;
  Names words;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values.size() > most && i == at_each_end) {
      words.emplace_back("...");
      i = values.size() - at_each_end;
    }
    words.push_back(element_word(values, i, with_bits));
  }
  if (words.empty()) words.emplace_back("(empty)");
  words.front().insert(0, entry.name);
  const std::string gap = floats ? "  " : " ";
  Names lines = filled(words, gap, width);
  if (lines.size() == 1 || !entry.is_brief) return lines;
  const std::string more = gap + "...";
  return {filled(words, gap, width - std::min(more.size(), width)).front() + more};
}

// Bits stand beside the values if every line has room for them.
std::string table_of(const std::vector<Entry>& entries, const Names& headings) {
  std::vector<std::vector<Cell>> rows(1);
  for (const std::string& heading : headings) rows.front().push_back({heading, Style::faint});
  for (const Entry& entry : entries) rows.push_back(entry.cells);
  const std::size_t taken = start_of_column(rows, headings.size() - 1);
  const std::size_t width = terminal_width() - std::min(taken, terminal_width());
  const bool with_bits = std::ranges::all_of(entries, [&](const Entry& entry) {
    const Names lines = lines_of(entry, true, width);
    return lines.size() == 1 && lines.front().size() <= width;
  });

  rows.resize(1);
  for (Entry entry : entries) {
    for (const std::string& line : lines_of(entry, with_bits, width)) {
      std::vector<Cell>& row = rows.emplace_back(std::exchange(entry.cells, {}));
      row.resize(headings.size() - 1);
      row.push_back({line, entry.style});
    }
  }
  return aligned(rows);
}

std::string where_text(const Evaluated& result) {
  const std::string device = (result.device ? name_of(*result.device) : "") +
                             (result.mode.isa.empty() ? "" : " " + result.mode.isa);
  return result.mode.threads == 1 ? device : fmt::format("{} x{}", device, result.mode.threads);
}

Style style_of(const Evaluated& result) {
  if (!result.outcome.is_failure()) return Style::plain;
  return result.caveat.empty() && !result.lacks_digits ? Style::failure : Style::warning;
}

std::string status_text(const Evaluated& result) {
  if (result.lacks_digits) return "too few digits";
  const std::uint64_t flushed = result.outcome.flushed().value_or(0);
  return name_of(result.outcome.status()) +
         (flushed == 0 ? "" : fmt::format(", {} flushed", with_commas(flushed)));
}

std::vector<Cell> verdict_cells(const Evaluated& result, bool with_ulps) {
  const Style style = style_of(result);
  std::vector<Cell> row{{result.variant, style},
                        {where_text(result), style},
                        {name_of(result.mode.ftz), style},
                        {status_text(result), style}};
  const std::optional<double> ulps = result.outcome.max_err_ulp();
  if (with_ulps) row.push_back({ulps ? fmt::format("{:.4g}", *ulps) : "", style});
  return row;
}

std::string table_of(const Evaluation& evaluation) {
  const Task& task = *evaluation.task;
  const bool with_ulps = std::ranges::any_of(evaluation.results, [](const Evaluated& result) {
    return result.outcome.max_err_ulp().has_value();
  });
  std::vector<Entry> entries;
  const auto add_outputs = [&](std::vector<Cell> cells, const std::vector<Array>& outputs,
                               Style style, bool is_brief) {
    if (outputs.empty()) entries.push_back({cells});
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::string name =
          outputs.size() == 1 ? "" : fmt::format("{}: ", task.outputs()[i].name);
      entries.push_back({std::exchange(cells, {}), outputs[i].view(), name, style, is_brief});
    }
  };
  for (const auto& [name, values] : task.operands()) {
    entries.push_back(
        {{{task.operands().size() == 1 ? "input" : std::string(name), Style::heading}}, values});
  }
  add_outputs({{"reference", Style::heading}}, evaluation.references, Style::plain, false);
  for (const Evaluated& result : evaluation.results) {
    add_outputs(verdict_cells(result, with_ulps), result.outputs, style_of(result),
                result.device && !result.outcome.is_failure());
  }

  Names headings{"variant", "device", "FTZ", "status", "ulps", "values"};
  if (!with_ulps) std::erase(headings, "ulps");
  return table_of(entries, headings);
}

// What is the same in both modes is told once.
std::string details_of(const Evaluation& evaluation) {
  std::string text;
  for (const std::string& remark : evaluation.remarks) text += "\n" + paragraph(remark, "");
  Names told;
  for (const Evaluated& result : evaluation.results) {
    Names lines = result.notes;
    if (result.outcome.status() != Status::pass) {
      const Names detail = split(result.outcome.detail("\n"), "\n");
      lines.insert(result.lacks_digits ? lines.end() : lines.begin(), detail.begin(), detail.end());
      if (!result.caveat.empty()) lines.push_back(fmt::format("caveat: {}", result.caveat));
    }
    const std::string telling = result.variant + where_text(result) + join(lines);
    if (lines.empty() || contains(told, telling)) continue;
    told.push_back(telling);
    const std::string who = fmt::format("{}, FTZ {}", result.variant, name_of(result.mode.ftz));
    const std::string first = paragraph(who + ": " + lines.front(), "");
    text += "\n" + styled(first.substr(0, who.size()), style_of(result)) + first.substr(who.size());
    for (const std::string& line : std::span(lines).subspan(1)) text += paragraph(line, "  ");
  }
  return text;
}

}  // namespace

void print_as_text(const Evaluation& evaluation) {
  const std::string title = paragraph(title_of(evaluation.task->problem()), "");
  print(styled(std::string(trim(title)), Style::heading) + "\n" + table_of(evaluation) +
        details_of(evaluation));
}

}  // namespace ulpgate
