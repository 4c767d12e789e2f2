#pragma once

#include <istream>
#include <memory>
#include <string>

#include "bench/input/member.h"

namespace ulpgate {

// One member's bytes, unpacked as they are read. Reading throws a UsageError, which does not name
// the file, for bytes that are missing or damaged. A CRC is checked on reaching the last of them.
// NOLINTNEXTLINE(misc-multiple-inheritance): it counts the virtual base of std::istream.
class MemberStream : public std::istream {
 public:
  MemberStream(const std::string& file, const Member& member);

 private:
  std::unique_ptr<std::streambuf> buffer_;
};

}  // namespace ulpgate
