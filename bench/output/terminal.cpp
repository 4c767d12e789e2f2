#include "bench/output/terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <charconv>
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

constexpr std::size_t kIndent = 2;
constexpr std::size_t kGap = 3;

std::vector<std::size_t> widths_of(const std::vector<std::vector<Cell>>& rows) {
  std::vector<std::size_t> widths;
  for (const std::vector<Cell>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].text.size());
  }
  return widths;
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
  const std::vector<std::size_t> widths = widths_of(rows);
  std::string text;
  for (const std::vector<Cell>& row : rows) {
    std::size_t gap = kIndent;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].text.empty()) {
        text += std::string(gap, ' ') + styled(row[i].text, row[i].style);
        gap = 0;
      }
      gap += widths[i] - row[i].text.size() + kGap;
    }
    text += '\n';
  }
  return text;
}

std::size_t start_of_column(const std::vector<std::vector<Cell>>& rows, std::size_t column) {
  const std::vector<std::size_t> widths = widths_of(rows);
  std::size_t start = kIndent;
  for (std::size_t i = 0; i < column; ++i) start += widths.at(i) + kGap;
  return start;
}

std::size_t terminal_width(std::FILE* stream) {
  const std::string_view named = variable("COLUMNS");
  std::size_t width = 0;
  std::from_chars(named.begin(), named.end(), width);
  if (winsize size{}; width == 0 && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0)
    width = size.ws_col;
  return width == 0 ? 100 : width;
}

Names filled(const Names& words, std::string_view separator, std::size_t width) {
  Names lines;
  for (const std::string& word : words) {
    if (lines.empty() || lines.back().size() + separator.size() + word.size() > width) {
      lines.push_back(word);
    } else {
      lines.back().append(separator).append(word);
    }
  }
  return lines;
}

std::string paragraph(std::string_view text, const std::string& indent) {
  const std::string further = indent + std::string(kIndent, ' ');
  const std::size_t width = terminal_width() - std::min(further.size(), terminal_width());
  return indent + join(filled(split(text, " "), " ", width), "\n" + further) + "\n";
}

std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value < 9.995 ? 2 : static_cast<int>(value < 99.95));
}

std::string title_of_place(const Case& c) {
  if (!c.on_cpu()) return name_of(c.device());
  return counted(static_cast<std::uint64_t>(c.mode.threads), "thread") +
         (c.mode.isa.empty() ? "" : ", " + c.mode.isa);
}

std::string title_of_mode(const Case& c) {
  return title_of_place(c) + ", FTZ " + name_of(c.mode.ftz);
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
