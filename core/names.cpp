#include "core/names.h"

#include <array>

#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {

std::string name_of(Dtype dtype) {
  constexpr std::array kNames{"f16", "bf16", "f32", "f64", "i32", "i64",
                              "u8",  "u32",  "u64", "c64", "c128"};
  return kNames.at(static_cast<std::size_t>(dtype));
}

std::string name_of(Order order) {
  constexpr std::array kNames{"total", "numeric", "ieee"};
  return kNames.at(static_cast<std::size_t>(order));
}

std::string name_of(Direction direction) { return direction == Direction::asc ? "asc" : "desc"; }
std::string name_of(DeviceKind device) { return device == DeviceKind::cpu ? "cpu" : "gpu"; }
std::string name_of(Ftz ftz) { return ftz == Ftz::on ? "on" : "off"; }

std::size_t choose_name(std::string_view flag, std::string_view text,
                        const std::vector<std::string>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), lower_case(trim(text)));
  if (found == choices.end()) {
    throw UsageError("unknown {} {}; choose from {}", flag, quote(text), join(choices));
  }
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace ulpgate
