#include "validate/gate/guarded_buffer.h"

#include <fmt/format.h>

#include <algorithm>

#include "validate/numbers/array.h"

namespace ulpgate {
namespace {

constexpr std::size_t kGuardBytes = 4096;
// Room for the corpus's many short inputs without an allocation for each.
constexpr std::size_t kLeastBytes = 8 * kGuardBytes;

bool holds_only(std::span<const std::byte> zone, std::byte value) {
  return zone.front() == value && same_bytes(zone.first(zone.size() - 1), zone.subspan(1));
}

std::size_t first_other_than(std::byte value, std::span<const std::byte> zone) {
  std::size_t at = 0;
  while (zone[at] == value) ++at;
  return at;
}

}  // namespace

void GuardedBuffer::resize(std::size_t size, std::size_t skew) {
  begin_ = kGuardBytes + skew;
  size_ = size;
  const std::size_t needed = begin_ + size + kGuardBytes;
  if (memory_ && memory_->bytes().size() >= needed) return;
  memory_.reset();
  memory_ = device_->allocate(std::max(needed, kLeastBytes));
}

void GuardedBuffer::release() {
  if (memory_ && memory_->bytes().size() > kLeastBytes) memory_.reset();
}

void GuardedBuffer::set_guards(std::byte value) {
  guard_ = value;
  memory_->fill(begin_ - kGuardBytes, kGuardBytes, value);
  memory_->fill(begin_ + size_, kGuardBytes, value);
}

void GuardedBuffer::fill(std::byte value) {
  guard_ = value;
  memory_->fill(begin_ - kGuardBytes, size_ + 2 * kGuardBytes, value);
}

bool GuardedBuffer::is_untouched(std::span<const std::byte> part) const {
  return holds_only(part, guard_);
}

GuardedBuffer::Inspection GuardedBuffer::inspect() const {
  const auto all = memory_->read(begin_ - kGuardBytes, size_ + 2 * kGuardBytes);
  const auto before = damage_before(all.first(kGuardBytes));
  return {all.subspan(kGuardBytes, size_), before ? before : damage_after(all.last(kGuardBytes))};
}

std::optional<std::string> GuardedBuffer::damage() const {
  if (size_ <= 4 * kGuardBytes) return inspect().damage;
  const auto before = damage_before(memory_->read(begin_ - kGuardBytes, kGuardBytes));
  return before ? before : damage_after(memory_->read(begin_ + size_, kGuardBytes));
}

std::optional<std::string> GuardedBuffer::damage_before(std::span<const std::byte> zone) const {
  if (holds_only(zone, guard_)) return std::nullopt;
  return fmt::format("wrote before the start of the {}, at byte -{}", name_,
                     zone.size() - first_other_than(guard_, zone));
}

std::optional<std::string> GuardedBuffer::damage_after(std::span<const std::byte> zone) const {
  if (holds_only(zone, guard_)) return std::nullopt;
  return fmt::format("wrote past the end of the {}, at byte +{}", name_,
                     first_other_than(guard_, zone));
}

}  // namespace ulpgate
