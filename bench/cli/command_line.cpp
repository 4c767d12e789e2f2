#include "bench/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <limits>
#include <set>
#include <span>

#include "bench/cli/help_text.h"
#include "bench/input/array_file.h"
#include "bench/input/quantities.h"
#include "bench/output/provenance.h"
#include "bench/plan/shard.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kMaxRounds = 1000;
constexpr std::uint64_t kMaxSamples = 1'000'000;
constexpr std::size_t kLongestLabel = 1000;

using Take = std::function<void(const std::string&)>;

// Adds options to one command, under one heading of its help.
class Flags {
 public:
  Flags(CLI::App& command, std::string group) : command_(&command), group_(std::move(group)) {}

  // NOLINTNEXTLINE(modernize-use-nodiscard): the option is returned for those who constrain it.
  CLI::Option* value(const std::string& flag, const std::string& type, const std::string& help,
                     const Take& take) const {
    return command_->add_option_function<std::string>(flag, take, help)
        ->type_name(type)
        ->group(group_);
  }

  CLI::Option* text(const std::string& flag, const std::string& type, const std::string& help,
                    std::optional<std::string>& to) const {
    return value(flag, type, help, [&to](const std::string& text) { to = text; });
  }

  // Comma-separated; giving the flag again adds to the list.
  void list(const std::string& flag, const std::string& help, Names& to) const {
    list(flag, help, [&to]() -> Names& { return to; });
  }

  // `place` is asked only if the flag is given.
  void list(const std::string& flag, const std::string& help,
            const std::function<Names&()>& place) const {
    const auto take = [place, flag](const std::string& text) {
      if (flag == "--n") refuse_digit_groups(flag, text);
      Names& to = place();
      std::error_code ignored;
      const bool is_one_path = flag == "--input" &&
                               std::filesystem::exists(file_of(text), ignored) &&
                               text.find(',', file_of(text).size()) == std::string::npos;
      const std::size_t before = to.size();
      for (const std::string& item : is_one_path ? Names{text} : split(text, ",")) {
        if (!trim(item).empty()) to.emplace_back(is_one_path ? item : trim(item));
      }
      if (to.size() == before) throw UsageError("{} is given an empty list", flag);
    };
    value(flag, "LIST", help, [](const std::string&) {})
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each(take);
  }

  CLI::Option* on_off(const std::string& flag, const std::string& help, bool& to) const {
    return command_->add_flag(flag, to, help)->group(group_);
  }

 private:
  CLI::App* command_;
  std::string group_;
};

// Operations that share a name for something share its flag, and the first one's help.
void add_parameters(const Flags& problem, bool bounds, NamesBy& to) {
  std::set<std::string> added;
  for (const Operation* operation : all_operations()) {
    for (const Parameter& parameter : operation->parameters) {
      const std::string& name = parameter.name;
      if ((parameter.role == Role::bound) != bounds || !added.insert(name).second) continue;
      if (bounds) {
        problem.value("--" + name, "NUMBER", parameter.help,
                      [&to, name](const std::string& text) { to[name] = {text}; });
      } else {
        problem.list("--" + name, parameter.help, [&to, name]() -> Names& { return to[name]; });
      }
    }
  }
}

void add_kind_selectors(const Flags& problem, Selectors& selectors) {
  problem.list("--dtype", type_names(false) + "; or all", selectors.problem.dtype);
  problem.list("--to", type_names(true) + "; or all", selectors.problem.to);
  add_parameters(problem, false, selectors.problem.parameters);
}

void add_shared_selectors(CLI::App& command, Selectors& selectors) {
  const Flags problem(command, "Problems");
  add_kind_selectors(problem, selectors);
  add_parameters(problem, true, selectors.problem.parameters);

  const Flags solver(command, "Who solves them");
  solver.list("--variant", "Such as radix, merge, branchless", selectors.solver.variant);
  solver.list("--device", "cpu, gpu", selectors.solver.device);
  solver.list("--gpu", "Which cards: numbers, or all (default 0)", selectors.solver.gpu);
  solver.list("--ftz", "off, on", selectors.solver.ftz);
  solver.list("--threads", "Counts, or all", selectors.solver.threads);
  solver.list("--isa", "The CPU's instruction sets, like avx2, sse4, or all", selectors.solver.isa);
  solver.text("--benchmark_filter", "REGEX", "Only the cases whose names match", selectors.filter);
}

void add_selectors(CLI::App& command, Selectors& selectors) {
  const Flags problem(command, "Problems");
  problem.text("--preset", "NAME", "quick (the default) or full", selectors.preset);
  problem.list("--op", operation_names(), selectors.problem.op);
  problem.list("--input", "Families (see below), .npy files, or FILE:NAME of safetensors or .npz",
               selectors.problem.input);
  problem.list("--n", "Lengths, like 1e6 or 2^20; or rows by columns, like 16x50257",
               selectors.problem.n);
  add_shared_selectors(command, selectors);
  problem.text("--cases", "FILE", "Exactly the cases named in it", selectors.cases_file);
  problem.value("--shard", "K/N", "Only part K, from 1, of N even parts",
                [&selectors](const std::string& text) { selectors.shard = parse_shard(text); });
  problem.value("--seed", "N", "Of the inputs (default 1)", [&selectors](const std::string& text) {
    selectors.seed = parse_count("--seed", text, 0, std::numeric_limits<std::uint64_t>::max());
  });
}

void add_timeout(CLI::App& command, Arguments& arguments) {
  Flags(command, "Running")
      .value("--timeout", "SECONDS", "For one call of a kernel (default 120)",
             [&arguments](const std::string& text) {
               arguments.timeout = parse_seconds("--timeout", text);
             });
}

Budget parse_budget(const std::string& text) {
  constexpr const char* kFlag = "--benchmark_min_time";
  if (!text.ends_with('x')) return {.seconds = parse_seconds(kFlag, text)};
  return {.samples = parse_count(kFlag, text.substr(0, text.size() - 1), 1, kMaxSamples)};
}

void add_run_flags(CLI::App& command, Arguments& arguments) {
  const Flags running(command, "Running");
  running.value("--rounds", "N", "Each in a fresh process (default 3)",
                [&arguments](const std::string& text) {
                  arguments.rounds = static_cast<int>(parse_count("--rounds", text, 1, kMaxRounds));
                });
  running.value("--benchmark_min_time", "TIME",
                "For a case in a round (default 0.04s), or 20x samples",
                [&arguments](const std::string& text) { arguments.budget = parse_budget(text); });

  const Flags output(command, "Output");
  CLI::Option* out =
      output.text("--out", "FILE.csv", "Default: a new file in results/local/", arguments.out);
  CLI::Option* force = output.on_off("--force", "Overwrite --out", arguments.force);
  output.on_off("--resume", "Finish --out", arguments.resume)->needs(out)->excludes(force);
  output.on_off("--verbose", "Print every problem's table, however many", arguments.verbose);
  output.value("--label", "TEXT", "Written in every row", [&arguments](const std::string& text) {
    if (text.size() > kLongestLabel) {
      throw UsageError("--label is past the limit of {}", counted(kLongestLabel, "byte"));
    }
    arguments.label = text;
  });
  output.text("--benchmark_out", "FILE.json", "Also write Google Benchmark's format",
              arguments.benchmark_out);
  output.value("--benchmark_out_format", "json", "The only one", [](const std::string& text) {
    if (lower_case(text) != "json") {
      throw UsageError("--benchmark_out_format must be json; --out writes CSV");
    }
  });
}

void add_eval_flags(CLI::App& command, Arguments& arguments) {
  command
      .add_option_function<std::string>(
          "op", [&arguments](const std::string& op) { arguments.selectors.problem.op = {op}; },
          operation_names())
      ->required();
  const Flags values(command, "Values");
  std::set<std::string> added;
  const auto add = [&](const std::string& flag, const char* help, auto& to) {
    if (!added.insert(flag).second) return;
    values.value("--" + flag, "VALUES", help,
                 [&to, flag](const std::string& text) { to[flag] = text; });
  };
  for (const Operation* operation : all_operations()) {
    for (const Buffer& input : operation->inputs) add(input.name, "An operand", arguments.operands);
  }
  for (const Operation* operation : all_operations()) {
    for (const std::string& flag : claim_flags(*operation)) {
      add(flag, "An output made elsewhere, to be gated", arguments.claims);
    }
  }
  values.on_off("--json", "Print every output whole, as JSON", arguments.json);
  add_shared_selectors(command, arguments.selectors);
}

void add_corpus_flags(CLI::App& command, Arguments& arguments) {
  const Flags problem(command, "Problems (default: all)");
  problem.list("--op", operation_names(), arguments.selectors.problem.op);
  add_kind_selectors(problem, arguments.selectors);
  problem.list("--n", "Only the inputs of these lengths", arguments.selectors.problem.n);
  const Flags output(command, "Output");
  output.text("--out", "FOLDER", "A new or empty one", arguments.out)->required();
  output.on_off("--force", "Write into one that is not empty", arguments.force);
}

void add_judge_flags(CLI::App& command, Arguments& arguments) {
  command.add_option("folder", arguments.folder, "Written by `ulpgate corpus`")->required();
  const Flags flags(command, "Judging");
  flags.value("--ftz", "MODE", "The one that the outputs were made in: off (the default) or on",
              [&arguments](const std::string& text) {
                arguments.claimed_ftz = choose("--ftz", text, std::vector{Ftz::off, Ftz::on});
              });
  flags.on_off("--json", "Print the verdicts as JSON", arguments.json);
  flags.on_off("--save", "Also write NAME.expected.npy, .verdicts.npy and .conventions.npy",
               arguments.save_verdicts);
}

// CLI11 reads `--flag=` as `--flag`, and would take the next argument for its value.
Names arguments_in_reverse(std::span<const char* const> argv) {
  Names arguments;
  for (const std::string_view argument : argv.subspan(1)) {
    const bool empty_value =
        argument.starts_with("--") && argument.find('=') + 1 == argument.size();
    arguments.emplace_back(argument.substr(0, argument.size() - (empty_value ? 1 : 0)));
    if (empty_value) arguments.emplace_back();
  }
  std::reverse(arguments.begin(), arguments.end());
  return arguments;
}

}  // namespace

Arguments parse_command_line(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app(kAbout, "ulpgate");
  app.set_version_flag("--version",
                       fmt::format("ulpgate {} ({})", built_version(), built_commit()));
  app.require_subcommand(0, 1);
  const auto add_command = [&](Command command, const char* name, const char* about) -> CLI::App& {
    return *app.add_subcommand(name, about)
                ->footer(help_footer(command))
                ->callback([&arguments, command] { arguments.command = command; });
  };
  CLI::App& run = add_command(Command::run, "run", "Gate and time cases, and write a CSV file");
  CLI::App& check = add_command(Command::check, "check", "The gate alone, with no timing");
  CLI::App& list = add_command(Command::list, "list", "Print the names of cases, one a line");
  CLI::App& eval = add_command(Command::eval, "eval", "Run every variant on values of your own");
  add_corpus_flags(add_command(Command::corpus, "corpus", "Write the edge corpus as .npy files"),
                   arguments);
  add_judge_flags(add_command(Command::judge, "judge", "Gate another program's outputs for it"),
                  arguments);
  app.footer(help_footer(Command::help));
  for (CLI::App* command : {&run, &check, &list}) add_selectors(*command, arguments.selectors);
  add_run_flags(run, arguments);
  const Flags checking(check, "Running");
  CLI::Option* exhaustive = checking.on_off(
      "--exhaustive", "Also try every input, where there are at most 2^32", arguments.exhaustive);
  checking
      .on_off("--skip-corpus", "Only the selected inputs, as under a sanitizer",
              arguments.skip_corpus)
      ->excludes(exhaustive);
  // Hidden: Python reads these rows, but without times they are no result file.
  Flags(check, "").text("--rows", "FILE", "", arguments.out);
  add_eval_flags(eval, arguments);
  for (CLI::App* command : {&run, &check, &eval}) add_timeout(*command, arguments);

  constexpr const char* kCommands = "the commands are run, check, list, eval, corpus and judge";
  try {
    app.parse(arguments_in_reverse({argv, static_cast<std::size_t>(argc)}));
  } catch (const CLI::Success& help) {
    app.exit(help);
    return {};
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (chosen.empty()) throw UsageError("{}; {}", error.what(), kCommands);
    throw UsageError("{}; see `ulpgate {} --help`", error.what(), chosen.front()->get_name());
  }
  if (arguments.command == Command::help) {
    throw UsageError("no command is given; {}, and --help has examples", kCommands);
  }
  return arguments;
}

}  // namespace ulpgate
