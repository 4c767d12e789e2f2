// Text for people: colour, aligned columns and titles.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

#include "core/problem.h"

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

// sort f32, total asc, input normal, n = 1,048,576
std::string title_of(Problem problem);
// Its part before the input.
std::string title_of_settings(const Problem& problem);

}  // namespace ulpgate
