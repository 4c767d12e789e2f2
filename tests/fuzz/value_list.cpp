// Any text is refused with a UsageError, or gives values that survive being printed and parsed.
#include "bench/input/value_list.h"

#include <cmath>

#include "bench/input/quantities.h"
#include "core/usage_error.h"
#include "target.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

template <class Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

void parse_as(std::string_view text, Dtype dtype) {
  const auto values = unless_refused([&] { return parse_value_list("--x", text, dtype).values; });
  if (!values) return;
  if (!is_complex(dtype)) unless_refused([&] { return cols_of_list("--x", text, dtype); });
  std::string bits;
  for (std::size_t i = 0; i < values->size(); ++i) bits += bits_text(values->view(), i) + ",";
  require(parse_value_list("--x", bits, dtype).values == *values, "the printed bits are read back");

  const ArrayView parts = values->view().parts();
  const Dtype part = parts.dtype();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (is_float(part) && format_of(part).is_nan(parts[i])) continue;
    require(
        parse_value_list("--x", decimal_text(part, parts[i]), part).values.view()[0] == parts[i],
        "the printed decimal is read back");
  }
}

void parse(std::string_view text) {
  for (const TypeInfo& type : kTypeTable) parse_as(text, type.dtype);
  const auto count = unless_refused([&] { return parse_count("--n", text, 1, 1U << 30); });
  require(!count || (*count >= 1 && *count <= 1U << 30), "a count is within its limits");
  const auto seconds = unless_refused([&] { return parse_seconds("--timeout", text); });
  require(!seconds || (*seconds > 0 && std::isfinite(*seconds)), "seconds are above 0");
  unless_refused([&] { return parse_real("--start", text); });
}

}  // namespace
}  // namespace ulpgate

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ulpgate::parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
