#include "bench/output/eval_report.h"
#include "bench/output/json.h"
#include "bench/output/terminal.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

Json json_of(Dtype dtype, std::uint64_t bits) {
  if (is_float(dtype)) return bits_text(dtype, bits);
  const __int128_t value = integer_value(limits_of(dtype), bits);
  return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(bits);
}

Json json_of(ArrayView values) {
  const ArrayView parts = values.parts();
  const auto part = [&](std::size_t i) { return json_of(parts.dtype(), parts[i]); };
  Json list = Json::array();
  for (std::size_t i = 0; i < values.size(); ++i) {
    list.push_back(is_complex(values.dtype()) ? Json::array({part(2 * i), part(2 * i + 1)})
                                              : part(i));
  }
  return list;
}

// `key` is the first output. Where there are several, `key`s has all of them by name.
void add_outputs(Json& to, const std::string& key, const std::vector<Array>& arrays,
                 const Extents& declared) {
  to[key] = arrays.empty() ? Json() : json_of(arrays.front().view());
  if (declared.size() == 1) return;
  Json& all = to[key + "s"];
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    all[std::string(declared[i].name)] = json_of(arrays[i].view());
  }
}

Json json_of(const Evaluated& result, const Extents& declared) {
  const Outcome& outcome = result.outcome;
  std::optional<DeviceKind> kind;
  if (result.device) kind = result.device->kind;
  const auto only_on = [&](DeviceKind device, int value) {
    return kind == device ? Json(value) : Json();
  };
  Json entry{{"variant", result.variant},
             {"device", name_of(kind)},
             {"threads", only_on(DeviceKind::cpu, result.mode.threads)},
             {"gpu", only_on(DeviceKind::gpu, result.device.value_or(DeviceId{}).index)},
             {"isa", result.mode.isa},
             {"ftz", name_of(result.mode.ftz)},
             {"caveat", result.caveat},
             {"status", name_of(outcome.status())},
             {"mismatches", outcome.mismatches()},
             {"max_err_ulp", outcome.max_err_ulp()},
             {"flushed", outcome.flushed()},
             {"detail", outcome.detail()}};
  if (!result.device) {
    entry["notes"] = result.notes;
    entry["lacks_digits"] = result.lacks_digits;
  }
  add_outputs(entry, "output", result.outputs, declared);
  return entry;
}

}  // namespace

// A tree of a million values for every variant would not fit, so each result is made and written in
// turn, into the list that ends the document.
void print_as_json(const Evaluation& evaluation) {
  const Extents& declared = evaluation.task->outputs();
  Json document;
  add_outputs(document, "reference", evaluation.references, declared);
  if (!evaluation.remarks.empty()) document["notes"] = evaluation.remarks;
  document["results"] = Json::array();
  const std::string frame = json_text(std::exchange(document, {}));
  const std::size_t list_end = frame.rfind(']');
  print(frame.substr(0, list_end));
  for (const Evaluated& result : evaluation.results) {
    print((&result == evaluation.results.data() ? "\n" : ",\n") +
          json_text(json_of(result, declared)));
  }
  print(frame.substr(list_end) + "\n");
}

}  // namespace ulpgate
