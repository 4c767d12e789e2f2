#include "bench/plan/case_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "bench/plan/solvers.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

// Room for the most cases, each with a long name.
constexpr std::size_t kLongestFile = std::size_t{32} << 20;

std::map<std::string, std::string> fields_of(std::string_view name) {
  const std::vector<std::string> parts = split(name, "/");
  if (parts.size() == 1) {
    throw UsageError(
        "{} is not a case's name as `ulpgate list` prints it; the file must be UTF-8 "
        "text, and a comment starts with #",
        quote(name));
  }
  std::map<std::string, std::string> fields{{"op", parts.front()}};
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::size_t colon = part.find(':');
    fields.emplace(lower_case(part.substr(0, colon)), part.substr(colon + 1));
  }
  return fields;
}

// Those of the operation's parameters that a name has. Bounds are in its input, like a=1_b=2.
NamesBy parameters_in(std::map<std::string, std::string> fields) {
  for (const std::string& part : split(lower_case(fields["input"]), "_")) {
    const Names sides = split(part, "=");
    if (sides.size() == 2 && !contains(fields["input"], '@')) fields.emplace(sides[0], sides[1]);
  }
  NamesBy named;
  for (const Parameter& parameter : operation_named(fields["op"]).parameters) {
    if (fields.contains(parameter.name)) named[parameter.name] = {fields[parameter.name]};
  }
  return named;
}

// One for each selected GPU, if it is a GPU's case.
std::vector<Case> cases_named(std::string_view name, std::vector<InputFile> files,
                              const Names& gpus, const Devices& devices) {
  std::map<std::string, std::string> fields = fields_of(name);
  const auto named = [&](const std::string& axis) {
    return fields.contains(axis) ? Names{fields[axis]} : Names{};
  };
  ProblemSelectors problem{named("op"), named("dtype"), named("to"), parameters_in(fields)};
  const std::string input = named("input").empty() ? "" : lower_case(fields["input"]);
  std::erase_if(files, [&](const InputFile& file) { return lower_case(file.name) != input; });
  if (contains(input, '@')) {
    if (files.empty()) {
      throw UsageError("give --input the path of the file {}", quote(fields["input"]));
    }
  } else if (!contains(input, '=')) {
    problem.input = named("input");
    problem.n = named("n");
  }

  Notes ignored;
  const SolverSelectors solver{named("variant"),
                               named("device"),
                               named("ftz"),
                               named("threads"),
                               lower_case(fields["device"]) == "gpu" ? gpus : Names{},
                               named("isa")};
  std::vector<Case> found =
      cases_of(cross_problems(problem, files, ignored), solver, devices, ignored);
  if (lower_case(name_of(found.front())) != lower_case(name)) {
    throw UsageError("{} is not a case's exact name; the nearest is {}", quote(name),
                     name_of(found.front()));
  }
  return found;
}

// Without what an editor or a spreadsheet puts around it.
std::string_view name_in(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return trim(line, " \t\r\",;");
}

std::vector<std::string> lines_of(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  std::string text;
  for (char c = 0; text.size() <= kLongestFile && in.get(c);) {
    if (c == '\r' && in.peek() == '\n') continue;
    text += c == '\r' ? '\n' : c;
  }
  if (!in.is_open() || in.bad()) {
    throw UsageError("cannot read {}: {}", quote(path), std::strerror(errno));
  }
  if (text.size() > kLongestFile) {
    throw UsageError("{} is past the limit of {}", quote(path), counted(kLongestFile, "byte"));
  }
  return split(text, "\n");
}

}  // namespace

std::vector<Case> read_case_file(const std::string& path, const std::vector<InputFile>& files,
                                 const Names& gpus, const Devices& devices) {
  std::vector<Case> cases;
  std::set<std::string> seen;
  std::size_t number = 0;
  for (const std::string& line : lines_of(path)) {
    ++number;
    const std::string_view name = name_in(line);
    if (name.empty() || name.starts_with('#') || !seen.insert(lower_case(name)).second) continue;
    try {
      if (cases.size() >= kMaxCases)
        throw UsageError("the limit is {}", counted(kMaxCases, "case"));
      for (const Case& c : cases_named(name, files, gpus, devices)) cases.push_back(c);
    } catch (const UsageError& error) {
      throw UsageError("{}, line {}: {}", quote(path), number, error.what());
    }
  }
  if (cases.empty()) throw UsageError("{} names no case", quote(path));
  return cases;
}

}  // namespace ulpgate
