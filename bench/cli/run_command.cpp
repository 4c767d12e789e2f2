// `run`, and the two commands that are parts of it: `check` and `list`.
#include <filesystem>
#include <fstream>
#include <set>

#include "bench/cli/commands.h"
#include "bench/exec/exhaustive.h"
#include "bench/exec/interrupt.h"
#include "bench/exec/reproduce.h"
#include "bench/exec/schedule.h"
#include "bench/input/array_file.h"
#include "bench/output/benchmark_json.h"
#include "bench/output/exhaustive_table.h"
#include "bench/output/progress.h"
#include "bench/output/provenance.h"
#include "bench/output/result_file.h"
#include "bench/output/run_report.h"
#include "bench/output/terminal.h"
#include "bench/plan/selection.h"
#include "bench/plan/shard.h"
#include "bench/plan/solvers.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

struct Plan {
  Devices devices;
  std::vector<Case> cases;
};

Plan plan_of(const Arguments& arguments, Supervisor& supervisor) {
  Devices devices = supervisor.describe_devices(may_use_gpus(arguments.selectors.solver));
  Notes notes;
  std::vector<Case> cases = select_cases(arguments.selectors, devices, notes);
  for (const std::string& note : notes) print_note(note);
  return {std::move(devices), std::move(cases)};
}

void execute(const Plan& plan, const Schedule& schedule, Supervisor& supervisor,
             const std::function<void(const Row&)>& on_row) {
  Progress progress;
  handle_interrupts();
  run_schedule(plan.cases, schedule, supervisor,
               {[&](const Step& step) { progress.show(step); }, on_row});
}

int status_of(const std::vector<CaseResult>& results) {
  const bool failed = std::any_of(results.begin(), results.end(),
                                  [](const CaseResult& result) { return result.fails_the_gate(); });
  return failed ? kGateFailed : kAllIsWell;
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) ||
         fs::absolute(a, ignored).lexically_normal() == fs::absolute(b, ignored).lexically_normal();
}

void refuse_to_overwrite_own_files(const Arguments& arguments) {
  Names in_use;
  for (const std::string& input : arguments.selectors.problem.input)
    in_use.push_back(file_of(input));
  if (arguments.selectors.cases_file) in_use.push_back(*arguments.selectors.cases_file);
  for (const auto& output : {arguments.out, arguments.benchmark_out}) {
    if (!output) continue;
    for (const std::string& path : in_use) {
      if (!same_file(*output, path)) continue;
      throw UsageError("{} is named as an output, and as another file of this run", quote(path));
    }
    in_use.push_back(*output);
  }
}

// --benchmark_out overwrites without being forced, as Google Benchmark's does.
void refuse_to_overwrite_results(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  std::string start(4096, ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  start = lower_case(trim(start));
  if (start.empty() || start.front() == '{') return;
  if (lower_case(path).ends_with(".csv") || start.find("time_ns") != std::string::npos) {
    throw UsageError("{} is a CSV file, which --benchmark_out would overwrite with JSON",
                     quote(path));
  }
}

IfExists policy_of(const Arguments& arguments) {
  if (arguments.resume) return IfExists::resume;
  return arguments.force ? IfExists::overwrite : IfExists::refuse;
}

// The most particular hardware of the run, which is its GPU if it uses one.
std::string hardware_of(const Plan& plan) {
  DeviceId device;
  for (const Case& c : plan.cases) device = std::max(device, c.device());
  return plan.devices.usable.at(device).hardware;
}

RunInfo run_info_of(const Arguments& arguments, const Plan& plan) {
  const std::optional<Shard> shard = arguments.selectors.shard;
  const int rounds = arguments.command == Command::run ? arguments.rounds : 1;
  return {.run_id = new_run_id(),
          .label = arguments.label,
          .selection = selection_hash(plan.cases, arguments.budget),
          .devices = plan.devices,
          .shard = shard ? name_of(*shard) : "",
          .planned = plan.cases.size() * static_cast<std::size_t>(rounds)};
}

// All the cores, unless the user has named fewer.
int threads_for_sweeps(const Arguments& arguments, const Plan& plan) {
  if (arguments.selectors.solver.threads.empty()) return plan.devices.usable.at(DeviceId{}).threads;
  int threads = 1;
  for (const Case& c : plan.cases) threads = std::max(threads, c.mode.threads);
  return threads;
}

int check_exhaustively(const Arguments& arguments, const Plan& plan, const std::vector<Row>& rows,
                       Supervisor& supervisor) {
  const ExhaustivePlan exhaustive = plan_exhaustive(plan.cases, rows);
  for (const Problem& kind : exhaustive.too_many) {
    print_note(title_of_settings(kind) +
               " has more than 2^32 inputs, so it had the edge corpus alone");
  }
  bool failed = false;
  for (const std::vector<Case>& rivals : exhaustive.kinds) {
    std::vector<Swept> swept;
    {
      Progress progress;
      swept = sweep_every_input(rivals, threads_for_sweeps(arguments, plan), supervisor,
                                [&](const Step& step) { progress.show(step); });
    }
    print("\n" + exhaustive_table(swept));
    for (const Swept& one : swept) failed |= one.fails_the_gate();
  }
  if (!exhaustive.kinds.empty()) print("\n" + exhaustive_verdict(failed));
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace

int run_command(const Arguments& arguments) {
  refuse_to_overwrite_own_files(arguments);
  if (arguments.benchmark_out) refuse_to_overwrite_results(*arguments.benchmark_out);
  Supervisor supervisor(arguments.launcher, arguments.timeout);
  const Plan plan = plan_of(arguments, supervisor);

  // Opened now, so that a bad path costs neither a run nor the file that --force would replace.
  std::optional<OutputFile> json;
  if (arguments.benchmark_out) json.emplace(*arguments.benchmark_out);
  ResultFile csv(arguments.out ? *arguments.out : default_result_path(hardware_of(plan)),
                 policy_of(arguments), plan.cases, run_info_of(arguments, plan), arguments.rounds);

  const Schedule schedule{arguments.rounds, arguments.budget, csv.rows()};
  const auto tell_how_to_resume = [&] {
    print_note(
        fmt::format("stopped after {}; to finish, repeat the command with --out {} --resume{}",
                    counted(csv.rows().size(), "row"), shell_word(csv.path()),
                    arguments.force ? " in place of --force" : ""));
  };
  try {
    execute(plan, schedule, supervisor, [&](const Row& row) { csv.add(row); });
  } catch (...) {
    csv.finish();
    tell_how_to_resume();
    throw;
  }
  csv.finish();

  const std::vector<CaseResult> results = results_of(plan.cases, csv.rows());
  // Before printing, which a closed pipe would end.
  if (json) {
    json->reclaim();
    json->truncate(0);
    json->append(benchmark_json(results, csv.run()));
    json->sync();
  }
  print(run_report(plan.cases, results, plan.devices, arguments.verbose));
  print(fmt::format("Results are in {}\n", csv.path()));
  if (json) print(fmt::format("Google Benchmark's JSON is in {}\n", *arguments.benchmark_out));
  return status_of(results);
}

int check_command(const Arguments& arguments) {
  Supervisor supervisor(arguments.launcher, arguments.timeout);
  const Plan plan = plan_of(arguments, supervisor);
  std::vector<Row> rows;
  execute(
      plan,
      {.with_corpus = !arguments.skip_corpus, .cores = plan.devices.usable.at(DeviceId{}).threads},
      supervisor, [&](const Row& row) { rows.push_back(row); });
  if (arguments.out) {
    ResultFile csv(*arguments.out, IfExists::refuse, plan.cases, run_info_of(arguments, plan), 1);
    for (const Row& row : rows) csv.add(row);
    csv.finish();
  }
  const std::vector<CaseResult> results = results_of(plan.cases, rows);
  print(check_report(plan.cases, results, plan.devices));
  const int status = status_of(results);
  if (arguments.skip_corpus)
    print("The edge corpus was skipped, so this does not show that they conform.\n");
  if (!arguments.exhaustive) return status;
  return std::max(status, check_exhaustively(arguments, plan, rows, supervisor));
}

int list_command(const Arguments& arguments) {
  Supervisor supervisor(arguments.launcher, arguments.timeout);
  const Plan plan = plan_of(arguments, supervisor);
  std::string names;
  std::set<std::string> listed;
  for (const Case& c : plan.cases) {
    if (listed.insert(name_of(c)).second) names += name_of(c) + "\n";
  }
  print(names);
  return kAllIsWell;
}

}  // namespace ulpgate
