#include "bench/corpus/corpus_index.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bench/output/output_file.h"
#include "bench/plan/named_types.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr const char* kIndexName = "corpus.json";
// That of the whole corpus has about 3 MB.
constexpr std::uintmax_t kLargestIndex = std::uintmax_t{64} << 20;

Json json_of(const CorpusSet& set) {
  const Problem& kind = set.kind;
  return {{"name", set.name},
          {"op", kind.op},
          {"dtype", name_of(kind.types.dtype)},
          {"to", name_of(kind.types.to)},
          {"order", name_of(kind.order)},
          {"direction", name_of(kind.direction)},
          {"out_dtype", name_of(operation_named(kind.op).output_type(kind))},
          {"lengths", set.lengths}};
}

template <class T>
std::optional<T> axis_value(const Json& entry, const char* key, const std::vector<T>& choices) {
  if (choices.empty()) return std::nullopt;
  return choose(key, entry.at(key).get<std::string>(), choices);
}

Types types_in(const Json& entry, const Operation& operation) {
  const std::string dtype = lower_case(entry.at("dtype").get<std::string>());
  const std::string to = lower_case(entry.value("to", ""));
  const Axes axes = operation.axes();
  for (const Types types : axes.types) {
    if (name_of(types.dtype) == dtype && name_of(types.to) == to) return types;
  }
  throw UsageError("{} has no dtype {} with to {}; its types are {}", operation.name(),
                   quote(dtype), quote(to), types_text(axes));
}

CorpusSet set_in(const Json& entry) {
  const Operation& operation = operation_named(entry.at("op").get<std::string>());
  const Axes axes = operation.axes();
  CorpusSet set{
      entry.at("name").get<std::string>(),
      {operation.name(), types_in(entry, operation), axis_value(entry, "order", axes.order.all),
       axis_value(entry, "direction", axes.direction.all)}};
  // Files are written under this name.
  if (contains(set.name, '/')) throw UsageError("the name {} has a slash", quote(set.name));
  if (!entry.at("lengths").is_array()) throw UsageError("its lengths are not a list");
  for (const Json& length : entry.at("lengths")) {
    if (!length.is_number_unsigned() || length.get<std::uint64_t>() > kMaxElements) {
      throw UsageError("length {} of {} is no count", set.lengths.size() + 1, quote(set.name));
    }
    set.lengths.push_back(length.get<std::uint64_t>());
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

std::string CorpusSet::path_of(const std::filesystem::path& folder, std::string_view part) const {
  return folder / fmt::format("{}.{}.npy", name, part);
}

void write_corpus_index(const std::filesystem::path& folder, const std::vector<CorpusSet>& sets) {
  std::vector<std::string> lines;
  lines.reserve(sets.size());
  for (const CorpusSet& set : sets) lines.push_back(json_of(set).dump());
  OutputFile file(folder / kIndexName);
  file.truncate(0);
  file.append(fmt::format("{{\"format\": {}, \"sets\": [\n{}\n]}}\n", kFormat, join(lines, ",\n")));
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
