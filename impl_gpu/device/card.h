// What can be learnt of a GPU without starting to use it, which on a shared machine others may be.
#pragma once

#include "core/device.h"
#include "impl_gpu/device/nvml.h"

namespace ulpgate::gpu {

// Throws DeviceUnavailable.
int count_cards();

class Card {
 public:
  // Throws DeviceUnavailable if this build has no code for it.
  explicit Card(int index);

  [[nodiscard]] int index() const { return index_; }
  [[nodiscard]] DeviceInfo describe() const;
  [[nodiscard]] std::size_t l2_bytes() const;
  [[nodiscard]] std::optional<unsigned> megahertz() const { return nvml_.clock_megahertz(); }
  // Whether the clock is now below three quarters of its rated speed.
  [[nodiscard]] std::optional<bool> is_throttled() const;

 private:
  int index_;
  std::string name_;
  int architecture_;
  int rated_kilohertz_;
  Nvml nvml_;
};

}  // namespace ulpgate::gpu
