#include "bench/exec/reproduce.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "core/guest.h"
#include "core/text.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostValuesTyped = 20;

bool is_in_an_interpreter = false;

std::optional<fs::path> inside(const fs::path& folder, const fs::path& path) {
  const fs::path relative = path.lexically_relative(folder);
  const bool outside =
      relative.empty() || *relative.begin() == ".." || folder == folder.root_path();
  return outside ? std::nullopt : std::optional(relative);
}

// Result files are shared, so commands in them keep the names of home folders out.
std::string program_word() {
  if (is_in_an_interpreter) return "ulpgate";
  std::error_code ignored;
  const auto relative =
      inside(fs::current_path(ignored), fs::read_symlink("/proc/self/exe", ignored));
  if (!relative) return shell_word(program_invocation_short_name);
  return shell_word((relative->has_parent_path() ? "" : "./") + relative->string());
}

std::string path_word(const std::string& path) {
  const char* home = std::getenv("HOME");
  if (const auto relative = inside(home == nullptr ? "/" : home, path)) {
    if (fs::path(path).is_absolute()) return "~/" + shell_word(relative->string());
  }
  return shell_word(path);
}

std::string flags_of(const std::vector<Axis>& axes) {
  std::string flags;
  for (const auto& [axis, value] : axes) {
    // After a space, a negative number could be taken for a flag.
    if (axis != "input" && axis != "n")
      flags += fmt::format(" --{}{}{}", axis, value.starts_with('-') ? '=' : ' ', value);
  }
  return flags;
}

std::string bounds_flags(const Problem& problem) {
  std::string flags;
  for (const Setting& bound : problem.bounds()) flags += " --" + bound.name + "=" + bound.text;
  return flags;
}

std::string input_flags(const Problem& problem) {
  if (!problem.bounds().empty()) return bounds_flags(problem);
  if (!problem.path.empty()) return " --input " + path_word(problem.path);
  return fmt::format(" --input {} --n {}{}", problem.input, problem.n,
                     problem.seed == kDefaultSeed ? "" : fmt::format(" --seed {}", problem.seed));
}

std::string list_word(ArrayView values) {
  std::vector<std::string> words;
  words.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) words.push_back(bits_text(values, i));
  return words.empty() ? "'[]'" : join(words, ",");
}

// With the real thread count: the fault may depend on it, and `all` differs between machines.
std::string solver_flags(Case c) {
  c.all_threads = false;
  return flags_of(solver_axes_of(c)) + (c.gpu == 0 ? "" : fmt::format(" --gpu {}", c.gpu));
}

// The user has the names in capitals.
std::string python_call_for(std::string_view verb, Case c) {
  c.all_threads = false;
  const Problem& problem = c.problem;
  std::vector<Axis> axes = axes_of(problem);
  if (problem.repeats()) {
    std::erase_if(axes,
                  [](const Axis& axis) { return axis.first == "input" || axis.first == "n"; });
  }
  for (const Setting& bound : problem.bounds()) axes.emplace_back(bound.name, bound.text);
  if (problem.seed != kDefaultSeed) axes.emplace_back("seed", std::to_string(problem.seed));
  for (const Axis& axis : solver_axes_of(c)) axes.push_back(axis);
  if (c.gpu != 0) axes.emplace_back("gpu", std::to_string(c.gpu));
  std::string call = fmt::format("ulpgate.{}({}", verb, c.kernel->guest->arguments);
  for (const auto& [axis, value] : axes) {
    const bool is_count = value.find_first_not_of("0123456789") == std::string::npos;
    call += fmt::format(", {0}={2}{1}{2}", axis, value, is_count ? "" : "'");
  }
  return call + (problem.path.empty() ? ")" : ", input=INPUT)");
}

}  // namespace

void name_the_installed_program() { is_in_an_interpreter = true; }

std::string command_for(std::string_view verb, const Case& c) {
  if (c.kernel->guest) return python_call_for(verb, c);
  return fmt::format("{} {} --op {}{}{}{}", program_word(), verb, c.problem.op,
                     flags_of(axes_of(c.problem)), input_flags(c.problem), solver_flags(c));
}

std::optional<std::string> eval_command_for(const Case& c, const Task& task) {
  const Problem& problem = task.problem();
  std::string input = bounds_flags(problem);
  for (const auto& [name, values] : task.operands()) {
    if (values.size() > kMostValuesTyped) return std::nullopt;
    input += fmt::format(" --{}={}", name, list_word(values));
  }
  return fmt::format("{} eval {}{}{}{}", program_word(), problem.op, flags_of(axes_of(problem)),
                     input, solver_flags(c));
}

void add_command(Reply& reply, const Case& c, double timeout) {
  Fault& fault = reply.outcome.value().fault.value();
  if (!fault.reproduce.empty()) return;
  // What only the many calls of the timing loop bring out, `check` would not.
  fault.reproduce = command_for(fault.phase == Phase::timing ? "run" : "check", c);
  if (!reply.timed_out) return;
  if (c.kernel->guest) {
    fault.reproduce.insert(fault.reproduce.size() - 1, fmt::format(", timeout={}", timeout));
  } else {
    fault.reproduce += fmt::format(" --timeout {}", timeout);
  }
}

std::string shell_word(std::string_view text) {
  const bool plain = std::all_of(text.begin(), text.end(), [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           contains(std::string_view("_-./+,"), c);
  });
  if (plain && !text.empty()) return std::string(text);
  return "'" + join(split(text, "'"), "'\\''") + "'";
}

}  // namespace ulpgate
