#pragma once

#include <vector>

#include "bench/input/array_address.h"
#include "bench/input/member.h"

namespace ulpgate {

// The members that an address names, of which there is at least one, in natural order. Throws a
// UsageError that does not name the file.
std::vector<Member> find_members(const ArrayAddress& address);

std::vector<std::string> member_names(const std::vector<Member>& members);

}  // namespace ulpgate
