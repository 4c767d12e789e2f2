#include <cmath>

#include "bench/cli/commands.h"
#include "bench/corpus/set_judge.h"
#include "bench/output/json_text.h"
#include "bench/output/npy_writer.h"
#include "bench/output/provenance.h"
#include "bench/output/terminal.h"
#include "core/device.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

std::string json_of(const CorpusSet& set, const SetVerdict& verdict) {
  const std::optional<double> ulps = verdict.max_err_ulp;
  return fmt::format(
      R"({{"name": {}, "status": "{}", "inputs": {}, "wrong_inputs": {}, "mismatches": {}, )"
      R"("max_err_ulp": {}, "detail": {}}})",
      json_string(set.name), verdict.mismatches == 0 ? "pass" : "mismatch", set.lengths.size(),
      verdict.wrong_inputs, verdict.mismatches,
      ulps && std::isfinite(*ulps) ? fmt::format("{}", *ulps) : "null",
      json_string(verdict.detail));
}

std::string text_of(const CorpusSet& set, const SetVerdict& verdict) {
  const std::string inputs = counted(set.lengths.size(), "input");
  if (verdict.mismatches == 0) return fmt::format("{}: pass, {}\n", quote(set.name), inputs);
  return fmt::format("{}: {} on {} of {}\n  {}\n", quote(set.name),
                     styled("mismatch", Style::failure), with_commas(verdict.wrong_inputs), inputs,
                     verdict.detail);
}

void print_as_json(const std::vector<std::string>& sets) {
  const DeviceInfo cpu = open_device({DeviceKind::cpu})->describe();
  print(fmt::format("{{\"hardware\": {}, \"commit\": {}, \"sets\": [\n{}\n]}}\n",
                    json_string(cpu.hardware), json_string(built_commit()), join(sets, ",\n")));
}

}  // namespace

int judge_command(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.folder;
  std::vector<CorpusSet> sets = read_corpus_index(folder);
  const std::size_t unanswered = std::erase_if(sets, [&](const CorpusSet& set) {
    return !std::filesystem::exists(set.path_of(folder, "out"));
  });
  if (sets.empty()) {
    throw UsageError("{} has no outputs; save each set's as NAME.out.npy", quote(folder.string()));
  }
  if (unanswered > 0) {
    print_note(fmt::format("not judged, for want of an .out.npy: {}", counted(unanswered, "set")));
  }

  bool failed = false;
  std::vector<std::string> parts;
  for (const CorpusSet& set : sets) {
    const SetVerdict verdict = judge_set(folder, set, arguments.claimed_ftz);
    failed = failed || verdict.mismatches > 0;
    parts.push_back(arguments.json ? json_of(set, verdict) : text_of(set, verdict));
    if (!arguments.save_verdicts) continue;
    write_npy(set.path_of(folder, "expected"), verdict.expected.view());
    write_npy(set.path_of(folder, "verdicts"), verdict.verdicts.view());
  }
  arguments.json ? print_as_json(parts) : print(join(parts, ""));
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace ulpgate
