#pragma once

#include <istream>
#include <string>

namespace ulpgate {

// Twelve hex digits that tell contents apart. They are part of case names, so must never change.
std::string content_hash(std::istream& in);

}  // namespace ulpgate
