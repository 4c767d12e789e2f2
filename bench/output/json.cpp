#include "bench/output/json.h"

namespace ulpgate {

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string valid_utf8(std::string_view text) {
  return Json::parse(json_text(text)).get<std::string>();
}

}  // namespace ulpgate
