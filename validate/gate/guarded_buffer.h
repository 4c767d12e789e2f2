#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device.h"

namespace ulpgate {

// Device memory for one buffer of each call of a batch. These slots have a guard zone on each side,
// which neighbours share. Each transfer costs a GPU some microseconds, so the zones travel with the
// contents where they can.
class GuardedBuffer {
 public:
  static constexpr std::size_t kGuardBytes = 4096;
  // Between the calls of a timed batch, which must fit a cache together.
  static constexpr std::size_t kNarrowGuardBytes = 64;

  // It starts `skew` bytes past an aligned address.
  struct Slot {
    std::size_t size = 0;
    std::size_t skew = 0;
  };

  // Readable until the buffer is next used.
  class Inspection {
   public:
    Inspection(const GuardedBuffer& buffer, std::span<const std::byte> all)
        : buffer_(&buffer), all_(all) {}

    [[nodiscard]] std::span<const std::byte> contents(std::size_t slot = 0) const;
    // The watched line at this address on the device.
    [[nodiscard]] std::span<const std::byte> line(const std::byte* address) const;
    // Where a guard zone has been written.
    [[nodiscard]] std::optional<std::string> damage() const;

   private:
    const GuardedBuffer* buffer_;
    // From the start of the first zone.
    std::span<const std::byte> all_;
  };

  // `name` is what messages call it.
  GuardedBuffer(Device& device, std::string name) : device_(&device), name_(std::move(name)) {}

  // From one slot of `size` bytes to the next.
  static std::size_t stride_of(std::size_t size, std::size_t between);

  // With zones of at least `between` bytes between the slots.
  void lay_out(std::size_t count, std::size_t between,
               const std::function<Slot(std::size_t)>& slot_at);
  // Gives back the memory, unless it is too little to matter.
  void release();

  [[nodiscard]] std::span<std::byte> bytes(std::size_t slot) const {
    return memory_->bytes().subspan(slots_[slot].begin, slots_[slot].size());
  }
  // From the start of the first slot to the end of the last.
  [[nodiscard]] std::span<const std::byte> all_slots() const {
    return memory_->bytes().subspan(slots_.front().begin, slots_.back().end - slots_.front().begin);
  }
  // Every slot and every zone.
  void write(std::byte guard,
             const std::function<std::span<const std::byte>(std::size_t)>& contents_of);
  void set_guards(std::byte value);
  // The guard zones too.
  void fill(std::byte value);

  // Whether `part` of the contents still holds what `fill` put there.
  [[nodiscard]] bool is_untouched(std::span<const std::byte> part) const;
  [[nodiscard]] Inspection inspect() const;
  [[nodiscard]] std::optional<std::string> damage() const;

 private:
  struct Stretch {
    std::size_t begin;
    std::size_t end;

    [[nodiscard]] std::size_t size() const { return end - begin; }
  };

  [[nodiscard]] Stretch whole() const {
    return {slots_.front().begin - kGuardBytes, slots_.back().end + kGuardBytes};
  }
  // The one before that slot. There is one more zone than there are slots.
  [[nodiscard]] Stretch zone(std::size_t slot) const;
  [[nodiscard]] std::optional<std::string> damage_as(
      const std::function<std::span<const std::byte>(Stretch)>& read) const;

  Device* device_;
  std::string name_;
  std::unique_ptr<Memory> memory_;
  std::vector<Stretch> slots_;
  std::byte guard_{};
};

}  // namespace ulpgate
