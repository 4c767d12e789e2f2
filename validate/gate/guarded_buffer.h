#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/device.h"

namespace ulpgate {

// Device memory for one buffer of each call of a batch. These slots have a guard zone on each side,
// and a narrow one between two of them. Each transfer costs a GPU some microseconds, and the corpus
// has thousands of inputs, so the zones travel with the contents where they can.
class GuardedBuffer {
 public:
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
  static std::size_t stride_of(std::size_t size);

  // Each slot starts `skew` bytes past an aligned address.
  void resize(std::size_t size, std::size_t slots, std::size_t skew = 0);
  // Gives back the memory, unless it is too little to matter.
  void release();

  [[nodiscard]] std::span<std::byte> bytes(std::size_t slot) const {
    return memory_->bytes().subspan(start_of(slot), size_);
  }
  // From the start of the first slot to the end of the last.
  [[nodiscard]] std::span<const std::byte> all_slots() const {
    return memory_->bytes().subspan(begin_, end() - begin_);
  }
  void write(std::size_t slot, std::span<const std::byte> from) {
    memory_->write(start_of(slot), from);
  }
  void set_guards(std::byte value);
  // The guard zones too.
  void fill(std::byte value);

  // Whether `part` of the contents still holds what `fill` put there.
  [[nodiscard]] bool is_untouched(std::span<const std::byte> part) const;
  [[nodiscard]] Inspection inspect() const;
  [[nodiscard]] std::optional<std::string> damage() const;

 private:
  [[nodiscard]] std::size_t start_of(std::size_t slot) const {
    return begin_ + slot * stride_of(size_);
  }
  [[nodiscard]] std::size_t end() const { return start_of(slots_ - 1) + size_; }
  [[nodiscard]] std::optional<std::string> damage_before(std::span<const std::byte> zone) const;
  [[nodiscard]] std::optional<std::string> damage_after(std::span<const std::byte> zone) const;

  Device* device_;
  std::string name_;
  std::unique_ptr<Memory> memory_;
  std::size_t begin_ = 0;
  std::size_t size_ = 0;
  std::size_t slots_ = 1;
  std::byte guard_{};
};

}  // namespace ulpgate
