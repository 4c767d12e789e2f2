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

std::span<const std::byte> GuardedBuffer::Inspection::contents(std::size_t slot) const {
  return all_.subspan(kGuardBytes + slot * stride_of(buffer_->size_), buffer_->size_);
}

std::span<const std::byte> GuardedBuffer::Inspection::line(const std::byte* address) const {
  const std::byte* const first_zone = buffer_->all_slots().data() - kGuardBytes;
  return all_.subspan(static_cast<std::size_t>(address - first_zone), kWatchedBytes);
}

std::optional<std::string> GuardedBuffer::Inspection::damage() const {
  if (auto before = buffer_->damage_before(all_.first(kGuardBytes))) return before;
  for (std::size_t slot = 1; slot < buffer_->slots_; ++slot) {
    const std::span gap(contents(slot - 1).data() + buffer_->size_, contents(slot).data());
    if (auto between = buffer_->damage_after(gap)) return between;
  }
  return buffer_->damage_after(all_.last(kGuardBytes));
}

std::size_t GuardedBuffer::stride_of(std::size_t size) {
  constexpr std::size_t kAlignment = 256;
  constexpr std::size_t kNarrowestGap = 64;
  return (size + kNarrowestGap + kAlignment - 1) / kAlignment * kAlignment;
}

void GuardedBuffer::resize(std::size_t size, std::size_t slots, std::size_t skew) {
  begin_ = kGuardBytes + skew;
  size_ = size;
  slots_ = slots;
  const std::size_t needed = end() + kGuardBytes;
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
  for (std::size_t slot = 1; slot < slots_; ++slot) {
    memory_->fill(start_of(slot - 1) + size_, stride_of(size_) - size_, value);
  }
  memory_->fill(end(), kGuardBytes, value);
}

void GuardedBuffer::fill(std::byte value) {
  guard_ = value;
  memory_->fill(begin_ - kGuardBytes, end() - begin_ + 2 * kGuardBytes, value);
}

bool GuardedBuffer::is_untouched(std::span<const std::byte> part) const {
  return holds_only(part, guard_);
}

GuardedBuffer::Inspection GuardedBuffer::inspect() const {
  return {*this, memory_->read(begin_ - kGuardBytes, end() - begin_ + 2 * kGuardBytes)};
}

std::optional<std::string> GuardedBuffer::damage() const {
  if (size_ <= 4 * kGuardBytes || slots_ > 1) return inspect().damage();
  const auto before = damage_before(memory_->read(begin_ - kGuardBytes, kGuardBytes));
  return before ? before : damage_after(memory_->read(end(), kGuardBytes));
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
