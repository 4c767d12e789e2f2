#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/device.h"

namespace ulpgate {

// Device memory with a guard zone on each side.
class GuardedBuffer {
 public:
  // `name` is what messages call it.
  GuardedBuffer(Device& device, std::string name) : device_(&device), name_(std::move(name)) {}

  // Makes the buffer `size` bytes, starting `skew` bytes past an aligned address.
  void resize(std::size_t size, std::size_t skew = 0);
  void release();

  [[nodiscard]] std::span<std::byte> bytes() const {
    return memory_->bytes().subspan(begin_, size_);
  }
  [[nodiscard]] std::span<const std::byte> read() const { return memory_->read(begin_, size_); }
  void write(std::span<const std::byte> from) { memory_->write(begin_, from); }
  void fill(std::byte value) { memory_->fill(begin_, size_, value); }

  void set_guards(std::byte value);
  // Says where the guard zones have been written since they were set.
  [[nodiscard]] std::optional<std::string> damage() const;

 private:
  Device* device_;
  std::string name_;
  std::unique_ptr<Memory> memory_;
  std::size_t begin_ = 0;
  std::size_t size_ = 0;
  std::byte guard_{};
};

}  // namespace ulpgate
