#include "validate/gate/guarded_buffer.h"

#include <fmt/core.h>

#include <algorithm>

#include "validate/numbers/array.h"

namespace ulpgate {
namespace {

constexpr std::size_t kGuardBytes = 4096;

bool holds_only(std::span<const std::byte> zone, std::byte value) {
  return zone.front() == value && same_bytes(zone.first(zone.size() - 1), zone.subspan(1));
}

}  // namespace

void GuardedBuffer::resize(std::size_t size, std::size_t skew) {
  begin_ = kGuardBytes + skew;
  size_ = size;
  const std::size_t needed = begin_ + size + kGuardBytes;
  if (memory_ && memory_->bytes().size() >= needed) return;
  release();
  // Room for the corpus's many short inputs without an allocation for each.
  memory_ = device_->allocate(std::max(needed, 8 * kGuardBytes));
}

void GuardedBuffer::release() { memory_.reset(); }

void GuardedBuffer::set_guards(std::byte value) {
  guard_ = value;
  memory_->fill(begin_ - kGuardBytes, kGuardBytes, value);
  memory_->fill(begin_ + size_, kGuardBytes, value);
}

std::optional<std::string> GuardedBuffer::damage() const {
  const auto changed = [this](std::byte value) { return value != guard_; };
  const auto before = memory_->read(begin_ - kGuardBytes, kGuardBytes);
  if (!holds_only(before, guard_)) {
    return fmt::format("wrote before the start of the {}, at byte -{}", name_,
                       before.end() - std::find_if(before.begin(), before.end(), changed));
  }
  const auto after = memory_->read(begin_ + size_, kGuardBytes);
  if (!holds_only(after, guard_)) {
    return fmt::format("wrote past the end of the {}, at byte +{}", name_,
                       std::find_if(after.begin(), after.end(), changed) - after.begin());
  }
  return std::nullopt;
}

}  // namespace ulpgate
