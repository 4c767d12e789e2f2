#include "bench/output/benchmark_json.h"

#include <cerrno>
#include <cmath>
#include <numeric>

#include "bench/exec/statistics.h"
#include "bench/output/json.h"
#include "bench/output/provenance.h"

namespace ulpgate {
namespace {

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation(const std::vector<double>& values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

// Readers of this format merge what has one name, so cards after the first must be told apart.
std::string benchmark_name(const Case& c) {
  return name_of(c) + (c.gpu == 0 ? "" : "/gpu:" + std::to_string(c.gpu));
}

Json entry_of(const CaseResult& result, std::size_t family, std::string_view run_type) {
  const std::string name = benchmark_name(*result.subject);
  return {{"name", name},     {"family_index", family}, {"per_family_instance_index", 0},
          {"run_name", name}, {"run_type", run_type},   {"repetitions", result.rounds.size()},
          {"threads", 1}};
}

// Tools that read this format expect both times; only wall time is measured.
void add_time(Json& entry, std::uint64_t iterations, double time_ns) {
  entry.update({{"iterations", iterations},
                {"real_time", time_ns},
                {"cpu_time", time_ns},
                {"time_unit", "ns"}});
}

Json repetition_of(const CaseResult& result, std::size_t family, const Row& row) {
  Json entry = entry_of(result, family, "iteration");
  entry["repetition_index"] = row.round - 1;
  const Outcome& outcome = row.outcome;
  if (const auto& timing = outcome.timing()) {
    add_time(entry, timing->samples, timing->time_ns);
    entry.update({{"bytes_per_second", timing->bytes_per_s},
                  {"items_per_second", timing->items_per_s},
                  {"limit_frac", timing->limit_frac}});
    if (!result.conforms()) entry["label"] = "does not conform";
    return entry;
  }
  // Google Benchmark writes zeros here too, and its compare.py needs them. That script pairs only
  // entries of one unit, so it will not call a failure faster.
  add_time(entry, 0, 0);
  entry["time_unit"] = "s";
  if (outcome.status() == Status::skipped) {
    entry.update({{"skipped", true}, {"skip_message", outcome.detail()}});
  } else {
    entry.update({{"error_occurred", true}, {"error_message", outcome.detail()}});
  }
  return entry;
}

void add_aggregates(const CaseResult& result, std::size_t family, Json& entries) {
  const std::vector<double> times = result.figures(&Timing::time_ns);
  if (times.size() < 2) return;
  for (const auto& [name, value] :
       {std::pair{"mean", mean(times)}, {"median", median(times)}, {"stddev", deviation(times)}}) {
    Json entry = entry_of(result, family, "aggregate");
    entry.update({{"name", benchmark_name(*result.subject) + "_" + name},
                  {"aggregate_name", name},
                  {"aggregate_unit", "time"}});
    add_time(entry, times.size(), value);
    entries.push_back(std::move(entry));
  }
}

}  // namespace

std::string benchmark_json(const std::vector<CaseResult>& results, const RunInfo& run) {
  const DeviceInfo& cpu = run.devices.usable.at(DeviceId{});
  const Json context{{"date", timestamp_now()},  {"executable", program_invocation_short_name},
                     {"num_cpus", cpu.threads},  {"json_schema_version", 1},
                     {"hardware", cpu.hardware}, {"compiler", built_compiler()},
                     {"commit", built_commit()}, {"run_id", run.run_id},
                     {"label", run.label},       {"method", kMethod}};
  Json entries = Json::array();
  for (std::size_t family = 0; family < results.size(); ++family) {
    for (const Row* row : results[family].rounds) {
      entries.push_back(repetition_of(results[family], family, *row));
    }
    add_aggregates(results[family], family, entries);
  }
  const Json document{{"context", context}, {"benchmarks", std::move(entries)}};
  return json_text(document, 2) + "\n";
}

}  // namespace ulpgate
