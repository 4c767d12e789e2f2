#include "bench/corpus/corpus_index.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "bench/output/json.h"
#include "bench/output/output_file.h"
#include "bench/output/result_format.h"
#include "bench/plan/named_parameters.h"
#include "bench/plan/named_types.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr int kFormat = 1;
constexpr const char* kIndexName = "corpus.json";
// That of the whole corpus has about 3 MB.
constexpr std::uintmax_t kLargestIndex = std::uintmax_t{64} << 20;

Json outputs_entry(const Operation& operation, const CorpusSet& set) {
  Json outputs = Json::array();
  for (const Extent& output : operation.outputs_of(set.kind)) {
    std::vector<std::uint64_t> lengths;
    while (lengths.size() < set.lengths.size()) {
      lengths.push_back(
          operation.outputs_of(set.problem_at(lengths.size()))[outputs.size()].length);
    }
    outputs.push_back({{"name", output.name}, {"dtype", name_of(output.type)}});
    if (lengths != set.lengths) outputs.back()["lengths"] = lengths;
  }
  return outputs;
}

Json entry_of(const CorpusSet& set) {
  const Problem& kind = set.kind;
  const Operation& operation = operation_named(kind.op);
  Json entry{{"name", set.name},
             {"op", kind.op},
             {"dtype", name_of(kind.types.dtype)},
             {"to", name_of(kind.types.to)}};
  for (const std::string_view released : kParametersWithColumns) {
    const Setting* setting = kind.find(released);
    entry[std::string(released)] = setting == nullptr ? "" : setting->text;
  }
  entry["out_dtype"] = name_of(operation.outputs_of(kind).front().type);
  entry["params"] = Json::object();
  for (const Setting& setting : kind.settings) entry["params"][setting.name] = setting.text;
  entry["elementwise"] = operation.elementwise;
  entry["inputs"] = Json::array();
  for (const Buffer& input : operation.inputs) entry["inputs"].push_back(input.name);
  entry["bounds"] = Json::array();
  for (const Parameter& bound : operation.bounds()) entry["bounds"].push_back(bound.name);
  entry["outputs"] = outputs_entry(operation, set);
  entry["lengths"] = set.lengths;
  if (!set.counts.empty()) entry["counts"] = set.counts;
  return entry;
}

std::vector<Setting> settings_in(const Json& entry, const Operation& operation, Types types) {
  std::vector<Setting> settings;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.role == Role::bound || !parameter.applies_to(types)) continue;
    const Json& holder =
        contains(kParametersWithColumns, parameter.name) ? entry : entry.at("params");
    if (parameter.is_of_each_input() && !holder.contains(parameter.name)) continue;
    const Json& value = holder.at(parameter.name);
    settings.push_back(parse_setting(parameter, parameter.name,
                                     value.is_number() ? value.dump() : value.get<std::string>()));
  }
  return settings;
}

Types types_in(const Json& entry, const Operation& operation) {
  const std::string dtype = lower_case(without_type_alias(entry.at("dtype").get<std::string>()));
  const std::string to = lower_case(without_type_alias(entry.value("to", "")));
  for (const Types types : operation.types) {
    if (name_of(types.dtype) == dtype && name_of(types.to) == to) return types;
  }
  throw UsageError("{} has no dtype {} with to {}; its types are {}", operation.name, quote(dtype),
                   quote(to), types_text(operation.types));
}

std::vector<std::uint64_t> counts_in(const Json& list, const std::string& noun,
                                     const CorpusSet& set) {
  if (!list.is_array()) throw UsageError("its {}s are not a list", noun);
  std::vector<std::uint64_t> counts;
  for (const Json& count : list) {
    if (!count.is_number_unsigned() || count.get<std::uint64_t>() > kMaxElements) {
      throw UsageError("{} {} of {} is no count", noun, counts.size() + 1, quote(set.name));
    }
    counts.push_back(count.get<std::uint64_t>());
  }
  return counts;
}

CorpusSet set_in(const Json& entry) {
  const Operation& operation = operation_named(entry.at("op").get<std::string>());
  const Types types = types_in(entry, operation);
  CorpusSet set{entry.at("name").get<std::string>(),
                {operation.name, types, settings_in(entry, operation, types)}};
  // Files are written under this name.
  if (contains(set.name, '/')) throw UsageError("the name {} has a slash", quote(set.name));
  set.lengths = counts_in(entry.at("lengths"), "length", set);
  const Json counts = entry.value("counts", Json::object());
  for (const auto& [name, list] : counts.items()) {
    const Parameter* parameter = operation.parameter(name);
    if (parameter == nullptr || parameter->kind != ParameterKind::count) {
      throw UsageError("{} has no count {}", operation.name, quote(name));
    }
    set.counts[name] = counts_in(list, name + " value", set);
    if (list.size() != set.lengths.size()) {
      throw UsageError("{} has not one {} for each of its lengths", quote(set.name), name);
    }
  }
  return set;
}

std::vector<CorpusSet> sets_in(const std::filesystem::path& path) {
  std::ifstream in(path);
  if (!in) throw UsageError("{}; `ulpgate corpus` writes it", std::strerror(errno));
  if (std::filesystem::file_size(path) > kLargestIndex) {
    throw UsageError("it is past the limit of {}", counted(kLargestIndex, "byte"));
  }
  const Json index = Json::parse(in);
  if (index.at("format") != kFormat) throw UsageError("its format is not {}", kFormat);
  std::vector<CorpusSet> sets;
  for (const Json& entry : index.at("sets")) sets.push_back(set_in(entry));
  return sets;
}

}  // namespace

Problem CorpusSet::problem_at(std::size_t input) const {
  Problem problem = kind;
  problem.n = lengths.at(input);
  for (const auto& [parameter, values] : counts)
    operation_named(kind.op).set(problem, parameter, static_cast<double>(values.at(input)));
  return problem;
}

std::string CorpusSet::path_of(const std::filesystem::path& folder, std::string_view part) const {
  return folder / fmt::format("{}.{}.npy", name, part);
}

void write_corpus_index(const std::filesystem::path& folder, const std::vector<CorpusSet>& sets) {
  Json index{{"format", kFormat}, {"sets", Json::array()}};
  for (const CorpusSet& set : sets) index["sets"].push_back(entry_of(set));
  OutputFile file(folder / kIndexName);
  file.truncate(0);
  file.append(json_text(index) + "\n");
}

std::vector<CorpusSet> read_corpus_index(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kIndexName;
  try {
    return sets_in(path);
  } catch (const std::exception& error) {
    throw UsageError("cannot use {}: {}", quote(path.string()), error.what());
  }
}

}  // namespace ulpgate
