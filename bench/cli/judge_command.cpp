#include "bench/cli/commands.h"
#include "bench/corpus/set_judge.h"
#include "bench/output/json.h"
#include "bench/output/npy_writer.h"
#include "bench/output/provenance.h"
#include "bench/output/terminal.h"
#include "core/device.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/operation.h"

namespace ulpgate {
namespace {

Json json_of(const CorpusSet& set, const SetVerdict& verdict) {
  return {{"name", set.name},
          {"status", verdict.mismatches == 0 ? "pass" : "mismatch"},
          {"inputs", set.lengths.size()},
          {"wrong_inputs", verdict.wrong_inputs},
          {"mismatches", verdict.mismatches},
          {"max_err_ulp", verdict.max_err_ulp},
          {"detail", verdict.detail}};
}

std::string text_of(const CorpusSet& set, const SetVerdict& verdict) {
  const std::string inputs = counted(set.lengths.size(), "input");
  if (verdict.mismatches == 0) return fmt::format("{}: pass, {}\n", quote(set.name), inputs);
  return fmt::format("{}: {} on {} of {}\n  {}\n", quote(set.name),
                     styled("mismatch", Style::failure), with_commas(verdict.wrong_inputs), inputs,
                     verdict.detail);
}

std::string document_of(const Json& sets) {
  const DeviceInfo cpu = open_device({DeviceKind::cpu})->describe();
  return json_text({{"hardware", cpu.hardware}, {"commit", built_commit()}, {"sets", sets}}, 1) +
         "\n";
}

// The main output's files are NAME.expected.npy and so on; any other's have its name before that.
void save(const std::filesystem::path& folder, const CorpusSet& set, const SetVerdict& verdict) {
  const std::vector<Buffer>& outputs = operation_named(set.kind.op).outputs;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const std::string prefix = outputs[i].name == kMainOutput ? "" : outputs[i].name + ".";
    write_npy(set.path_of(folder, prefix + "expected"), verdict.expected[i].view());
    write_npy(set.path_of(folder, prefix + "verdicts"), verdict.verdicts[i].view());
    write_npy(set.path_of(folder, prefix + "conventions"), verdict.conventions[i].view());
  }
}

}  // namespace

int judge_command(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.folder;
  std::vector<CorpusSet> sets = read_corpus_index(folder);
  const std::size_t unanswered = std::erase_if(sets, [&](const CorpusSet& set) {
    const std::vector<Buffer>& outputs = operation_named(set.kind.op).outputs;
    return std::none_of(outputs.begin(), outputs.end(), [&](const Buffer& output) {
      return std::filesystem::exists(set.path_of(folder, output.name));
    });
  });
  if (sets.empty()) {
    throw UsageError("{} has no outputs; save each set's as NAME.out.npy", quote(folder.string()));
  }
  if (unanswered > 0) {
    print_note(fmt::format("not judged, for want of an .out.npy: {}", counted(unanswered, "set")));
  }

  bool failed = false;
  Json entries = Json::array();
  std::string text;
  for (const CorpusSet& set : sets) {
    const SetVerdict verdict =
        judge_set(folder, set, arguments.claimed_ftz, arguments.save_verdicts);
    failed = failed || verdict.mismatches > 0;
    entries.push_back(json_of(set, verdict));
    text += text_of(set, verdict);
    if (arguments.save_verdicts) save(folder, set, verdict);
  }
  print(arguments.json ? document_of(entries) : text);
  return failed ? kGateFailed : kAllIsWell;
}

}  // namespace ulpgate
