#include "bench/output/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <system_error>

#include "core/names.h"
#include "core/text.h"

namespace ulpgate {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && variable("TERM") != "dumb";
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write standard output");
  }
}

void print_note(std::string_view note) {
  std::fputs(fmt::format("ulpgate: {}\n", note).c_str(), stderr);
}

std::string styled(const std::string& text, Style style) {
  static const bool in_colour = is_terminal(stdout) && variable("NO_COLOR").empty();
  if (!in_colour || style == Style::plain) return text;
  constexpr std::array kCodes{"", "1", "2", "1;32", "33", "1;31"};
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(style)), text);
}

std::string aligned(const std::vector<std::vector<Cell>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<Cell>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].text.size());
  }
  std::string text;
  for (const std::vector<Cell>& row : rows) {
    std::size_t gap = 2;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].text.empty()) {
        text += std::string(gap, ' ') + styled(row[i].text, row[i].style);
        gap = 0;
      }
      gap += widths[i] - row[i].text.size() + 3;
    }
    text += '\n';
  }
  return text;
}

std::string title_of_settings(const Problem& problem) {
  std::string title = problem.op + " " + name_of(problem.types.dtype);
  if (problem.types.to) title += " to " + name_of(problem.types.to);
  return problem.settings.empty() ? title : title + ", " + join(words_of(problem.settings), " ");
}

std::string title_of(Problem problem) {
  const Rows rows = problem.rows();
  const std::string size = problem.has_rows()
                               ? with_commas(rows.count) + " x " + with_commas(rows.cols)
                               : with_commas(problem.n);
  std::erase_if(problem.settings, [](const Setting& setting) { return setting.name == kCols; });
  std::string title = title_of_settings(problem);
  if (!problem.input.empty() && problem.bounds().empty()) title += ", input " + problem.input;
  return title + ", n = " + size;
}

}  // namespace ulpgate
