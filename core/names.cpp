#include "core/names.h"

#include <array>

#include "core/text.h"
#include "core/type_table.h"
#include "core/usage_error.h"

namespace ulpgate {

static_assert(std::all_of(kTypeTable.begin(), kTypeTable.end(), [](const TypeInfo& type) {
  return &info_of(type.dtype) == &type && (type.bits + 7) / 8 == size_of(type.dtype);
}));

std::string name_of(Dtype dtype) { return std::string(info_of(dtype).name); }

std::string without_type_alias(std::string_view text) {
  // Without their module, these would mean other types to NumPy or to C.
  constexpr std::array<std::pair<std::string_view, Dtype>, 5> kOfTorch{
      {{"torch.float", Dtype::f32},
       {"torch.int", Dtype::i32},
       {"torch.long", Dtype::i64},
       {"torch.cfloat", Dtype::c64},
       {"torch.cdouble", Dtype::c128}}};
  const std::string whole = lower_case(trim(text));
  for (const auto& [alias, dtype] : kOfTorch) {
    if (whole == alias) return name_of(dtype);
  }
  const std::string alias = whole.substr(whole.rfind('.') + 1);
  for (const TypeInfo& type : kTypeTable) {
    if (!alias.empty() && contains(type.aliases, alias)) return std::string(type.name);
  }
  return std::string(text);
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

void require_plain_name(std::string_view of, std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789_";
  if (!name.empty() && name.find_first_not_of(kAllowed) == std::string_view::npos) return;
  throw UsageError("the {} name {} must be lower-case letters, digits and underscores", of,
                   quote(name));
}

}  // namespace ulpgate
