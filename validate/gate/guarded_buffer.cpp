#include "validate/gate/guarded_buffer.h"

#include <fmt/format.h>

#include <algorithm>

#include "validate/numbers/array.h"

namespace ulpgate {
namespace {

// Room for the corpus's many short inputs without an allocation for each.
constexpr std::size_t kLeastBytes = 8 * GuardedBuffer::kGuardBytes;

bool holds_only(std::span<const std::byte> zone, std::byte value) {
  return zone.empty() ||
         (zone.front() == value && same_bytes(zone.first(zone.size() - 1), zone.subspan(1)));
}

std::size_t first_other_than(std::byte value, std::span<const std::byte> zone) {
  std::size_t at = 0;
  while (zone[at] == value) ++at;
  return at;
}

}  // namespace

std::span<const std::byte> GuardedBuffer::Inspection::contents(std::size_t slot) const {
  const Stretch place = buffer_->slots_[slot];
  return all_.subspan(place.begin - buffer_->whole().begin, place.size());
}

std::span<const std::byte> GuardedBuffer::Inspection::line(const std::byte* address) const {
  const std::byte* const first_zone = buffer_->all_slots().data() - kGuardBytes;
  return all_.subspan(static_cast<std::size_t>(address - first_zone), kWatchedBytes);
}

std::optional<std::string> GuardedBuffer::Inspection::damage() const {
  return buffer_->damage_as([this](Stretch zone) {
    return all_.subspan(zone.begin - buffer_->whole().begin, zone.size());
  });
}

std::size_t GuardedBuffer::stride_of(std::size_t size, std::size_t between) {
  constexpr std::size_t kAlignment = 256;
  return (size + between + kAlignment - 1) / kAlignment * kAlignment;
}

void GuardedBuffer::lay_out(std::size_t count, std::size_t between,
                            const std::function<Slot(std::size_t)>& slot_at) {
  slots_.clear();
  while (slots_.size() < count) {
    const Slot slot = slot_at(slots_.size());
    // Most kernels have no scratch, and zones between their empty slots would only be carried
    // about.
    if (slot.size == 0 && !slots_.empty() && slots_.back().size() == 0) {
      slots_.push_back(slots_.back());
      continue;
    }
    const std::size_t aligned =
        slots_.empty() ? kGuardBytes : stride_of(slots_.back().end, between);
    slots_.push_back({aligned + slot.skew, aligned + slot.skew + slot.size});
  }
  if (memory_ && memory_->bytes().size() >= whole().end) return;
  memory_.reset();
  memory_ = device_->allocate(std::max(whole().end, kLeastBytes));
}

void GuardedBuffer::release() {
  if (memory_ && memory_->bytes().size() > kLeastBytes) memory_.reset();
}

void GuardedBuffer::write(
    std::byte guard, const std::function<std::span<const std::byte>(std::size_t)>& contents_of) {
  if (slots_.size() == 1) {
    set_guards(guard);
    return memory_->write(slots_.front().begin, contents_of(0));
  }
  guard_ = guard;
  std::vector<std::byte> image(whole().end, guard);
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    std::ranges::copy(contents_of(slot), image.data() + slots_[slot].begin);
  }
  memory_->write(0, image);
}

void GuardedBuffer::set_guards(std::byte value) {
  guard_ = value;
  for (std::size_t slot = 0; slot <= slots_.size(); ++slot) {
    memory_->fill(zone(slot).begin, zone(slot).size(), value);
  }
}

void GuardedBuffer::fill(std::byte value) {
  guard_ = value;
  memory_->fill(whole().begin, whole().size(), value);
}

bool GuardedBuffer::is_untouched(std::span<const std::byte> part) const {
  return holds_only(part, guard_);
}

GuardedBuffer::Inspection GuardedBuffer::inspect() const {
  return {*this, memory_->read(whole().begin, whole().size())};
}

std::optional<std::string> GuardedBuffer::damage() const {
  // About as long in coming as a round trip takes.
  constexpr std::size_t kWorthSkipping = std::size_t{1} << 17;
  if (whole().size() < slots_.size() * kWorthSkipping) return inspect().damage();
  return damage_as([this](Stretch zone) { return memory_->read(zone.begin, zone.size()); });
}

GuardedBuffer::Stretch GuardedBuffer::zone(std::size_t slot) const {
  return {slot == 0 ? whole().begin : slots_[slot - 1].end,
          slot == slots_.size() ? whole().end : slots_[slot].begin};
}

std::optional<std::string> GuardedBuffer::damage_as(
    const std::function<std::span<const std::byte>(Stretch)>& read) const {
  for (std::size_t slot = 0; slot <= slots_.size(); ++slot) {
    const std::span<const std::byte> bytes = read(zone(slot));
    if (holds_only(bytes, guard_)) continue;
    const std::size_t at = first_other_than(guard_, bytes);
    if (slot > 0) return fmt::format("wrote past the end of the {}, at byte +{}", name_, at);
    return fmt::format("wrote before the start of the {}, at byte -{}", name_, bytes.size() - at);
  }
  return std::nullopt;
}

}  // namespace ulpgate
