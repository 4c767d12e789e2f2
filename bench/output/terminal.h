// Text for people: colour, aligned columns and titles.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "bench/plan/case.h"

namespace ulpgate {

// Whether the stream is a terminal that can be drawn on.
bool is_terminal(std::FILE* stream);

// Writes to standard output, and throws if that fails.
void print(std::string_view text);
// One line on standard error.
void print_note(std::string_view note);

enum class Style : std::uint8_t { plain, heading, faint, best, warning, failure };

// Unchanged unless standard output is a terminal and NO_COLOR is unset or empty.
std::string styled(const std::string& text, Style style);

struct Cell {
  std::string text{};
  Style style = Style::plain;
};

// Indented lines, each column as wide as its widest cell.
std::string aligned(const std::vector<std::vector<Cell>>& rows);
std::size_t start_of_column(const std::vector<std::vector<Cell>>& rows, std::size_t column);

// That of COLUMNS or of the terminal; 100 for a file or a pipe.
std::size_t terminal_width(std::FILE* stream = stdout);
// As many words to a line as fit, and at least one.
Names filled(const Names& words, std::string_view separator, std::size_t width);
// Lines that fit the terminal: the first after `indent`, and the others further in.
std::string paragraph(std::string_view text, const std::string& indent);

// Three significant digits, with no exponent.
std::string three_digits(double value);

// sort f32, total asc, input normal, n = 1,048,576
std::string title_of(Problem problem);
// Its part before the input.
std::string title_of_settings(const Problem& problem);
// 2 threads, avx2
std::string title_of_place(const Case& c);
// The same, and the FTZ mode.
std::string title_of_mode(const Case& c);

}  // namespace ulpgate
