#include "bench/output/result_format.h"

#include <set>
#include <sstream>

#include "bench/input/content_hash.h"
#include "bench/output/json.h"
#include "bench/output/provenance.h"
#include "core/text.h"

namespace ulpgate {

// `executable` stays last, since its fixed length shows whether a file was cut off.
const std::vector<std::string>& result_columns() {
  static const std::vector<std::string> columns = split(
      "schema run_id round case problem op dtype to order direction input n seed "
      "variant source caveat device threads ftz status conforms mismatches max_err_ulp flushed "
      "detail time_ns noise samples items_per_s bytes_per_s limit_frac "
      "hardware isa driver compiler libraries commit label timestamp "
      "gpu power_limit_w throttled shard planned selection "
      "params kind remark reason counterexample reproduce phase "
      "method values cores corpus_err_ulp digest same_bits flags executable",
      " ");
  return columns;
}

std::string selection_hash(const std::vector<Case>& cases, Budget budget) {
  std::set<std::string> names;
  for (const Case& c : cases) names.insert(name_of(c) + " on " + name_of(c.device()));
  std::stringstream text;
  for (const std::string& name : names) text << name << '\n';
  text << budget.seconds << ' ' << budget.samples;
  // Not all digits, or a spreadsheet would take it for a number.
  return "s" + content_hash(text);
}

std::vector<std::string> cells_of(const Row& row, const Case& c, const RunInfo& run) {
  const DeviceInfo& device = run.devices.usable.at(c.device());
  Cells cells = row.outcome.to_cells();
  const std::vector<Axis> solver = solver_axes_of(c);
  cells.insert(solver.begin(), solver.end());
  Names params;
  for (const Setting& setting : c.problem.settings) {
    if (contains(kParametersWithColumns, setting.name)) {
      cells[setting.name] = setting.text;
    } else if (setting.role != Role::bound) {
      params.push_back(setting.name + "=" + setting.text);
    }
  }
  if (cells.contains("threads")) cells["threads"] = std::to_string(c.mode.threads);
  if (!c.on_cpu()) cells["gpu"] = std::to_string(c.gpu);
  if (row.conforms) cells["conforms"] = *row.conforms ? "yes" : "no";
  if (row.corpus_err_ulp) cells["corpus_err_ulp"] = fmt::format("{:.6g}", *row.corpus_err_ulp);
  const Origin origin = origin_of(c, run.devices);
  cells["isa"] = origin.isa;
  cells.insert({{"schema", kSchema},
                {"run_id", run.run_id},
                {"round", std::to_string(row.round)},
                {"case", name_of(c)},
                {"problem", name_of(c.problem)},
                {"op", c.problem.op},
                {"dtype", name_of(c.problem.types.dtype)},
                {"to", name_of(c.problem.types.to)},
                {"params", join(params, " ")},
                {"kind", name_of_kind(c.problem)},
                {"input", c.problem.input},
                {"n", std::to_string(c.problem.n)},
                {"seed", std::to_string(c.problem.seed)},
                {"source", std::string(c.kernel->options.source)},
                {"caveat", std::string(row.outcome.caveat_of(c))},
                {"hardware", device.hardware},
                {"driver", device.driver},
                {"power_limit_w", device.power_limit_w},
                {"compiler", origin.compiler},
                {"flags", origin.flags},
                {"libraries", origin.libraries},
                {"commit", origin.commit},
                {"label", run.label},
                {"timestamp", timestamp_now()},
                {"shard", run.shard},
                {"planned", std::to_string(run.planned)},
                {"selection", run.selection},
                {"method", kMethod},
                {"values", c.problem.repeats() ? "repeated" : "fresh"},
                {"executable", executable_hash()}});

  std::vector<std::string> ordered;
  for (const std::string& column : result_columns()) ordered.push_back(valid_utf8(cells[column]));
  return ordered;
}

}  // namespace ulpgate
