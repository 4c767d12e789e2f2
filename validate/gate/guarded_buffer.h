#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/device.h"

namespace ulpgate {

// Device memory with a guard zone on each side. Each transfer costs a GPU some microseconds, and
// the corpus has thousands of inputs, so the zones travel with the contents where they can.
class GuardedBuffer {
 public:
  struct Inspection {
    // Readable until the buffer is next used.
    std::span<const std::byte> contents;
    // Where a guard zone has been written.
    std::optional<std::string> damage;
  };

  // `name` is what messages call it.
  GuardedBuffer(Device& device, std::string name) : device_(&device), name_(std::move(name)) {}

  // Makes the buffer `size` bytes, starting `skew` bytes past an aligned address.
  void resize(std::size_t size, std::size_t skew = 0);
  // Gives back the memory, unless it is too little to matter.
  void release();

  [[nodiscard]] std::span<std::byte> bytes() const {
    return memory_->bytes().subspan(begin_, size_);
  }
  void write(std::span<const std::byte> from) { memory_->write(begin_, from); }
  void set_guards(std::byte value);
  // The guard zones too.
  void fill(std::byte value);

  // Whether `part` of the contents still holds what `fill` put there.
  [[nodiscard]] bool is_untouched(std::span<const std::byte> part) const;
  [[nodiscard]] Inspection inspect() const;
  [[nodiscard]] std::optional<std::string> damage() const;

 private:
  [[nodiscard]] std::optional<std::string> damage_before(std::span<const std::byte> zone) const;
  [[nodiscard]] std::optional<std::string> damage_after(std::span<const std::byte> zone) const;

  Device* device_;
  std::string name_;
  std::unique_ptr<Memory> memory_;
  std::size_t begin_ = 0;
  std::size_t size_ = 0;
  std::byte guard_{};
};

}  // namespace ulpgate
