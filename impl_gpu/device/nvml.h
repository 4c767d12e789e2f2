// What only NVIDIA's management library knows. It comes with the driver and is loaded at run time;
// without it, these are unknown.
#pragma once

#include <optional>
#include <string>

namespace ulpgate::gpu {

class Nvml {
 public:
  // NVML numbers the cards in its own way, so they are found by their place on the bus.
  explicit Nvml(const std::string& pci_bus_id);

  [[nodiscard]] static std::optional<std::string> driver_version();
  [[nodiscard]] std::optional<unsigned> power_limit_milliwatts() const;
  [[nodiscard]] std::optional<unsigned> clock_megahertz() const;

 private:
  void* card_ = nullptr;
};

}  // namespace ulpgate::gpu
