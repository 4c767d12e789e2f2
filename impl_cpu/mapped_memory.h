#pragma once

#include "core/device.h"

namespace ulpgate::cpu {

// Pages of their own between two inaccessible regions, so that a write that jumps the gate's
// guard zones is a crash, and not a change to the harness's data.
class MappedMemory final : public Memory {
 public:
  explicit MappedMemory(std::size_t bytes);
  ~MappedMemory() override;
  MappedMemory(const MappedMemory&) = delete;
  MappedMemory& operator=(const MappedMemory&) = delete;

  [[nodiscard]] std::span<std::byte> bytes() const override { return usable_; }
  void fill(std::size_t offset, std::size_t count, std::byte value) override;
  void write(std::size_t offset, std::span<const std::byte> from) override;
  std::span<const std::byte> read(std::size_t offset, std::size_t count) override;

 private:
  std::span<std::byte> mapping_;
  std::span<std::byte> usable_;
};

}  // namespace ulpgate::cpu
