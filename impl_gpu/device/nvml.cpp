#include "impl_gpu/device/nvml.h"

#include <dlfcn.h>

#include <array>

namespace ulpgate::gpu {
namespace {

// Every NVML function returns 0 for success.
template <class... Args>
bool call_in(void* library, const char* name, Args... args) {
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  return function != nullptr && reinterpret_cast<int (*)(Args...)>(function)(args...) == 0;
}

template <class... Args>
bool call(const char* name, Args... args) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  static const bool started = call_in(library, "nvmlInit_v2");
  return started && call_in(library, name, args...);
}

}  // namespace

Nvml::Nvml(const std::string& pci_bus_id) {
  if (!call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id.c_str(), &card_)) card_ = nullptr;
}

std::optional<std::string> Nvml::driver_version() {
  constexpr unsigned kLongest = 80;
  std::array<char, kLongest> version{};
  if (!call("nvmlSystemGetDriverVersion", version.data(), kLongest)) return std::nullopt;
  return version.data();
}

std::optional<unsigned> Nvml::power_limit_milliwatts() const {
  unsigned limit = 0;
  const bool known = card_ != nullptr && call("nvmlDeviceGetEnforcedPowerLimit", card_, &limit);
  return known ? std::optional(limit) : std::nullopt;
}

std::optional<unsigned> Nvml::clock_megahertz() const {
  constexpr int kMultiprocessorClock = 1;
  unsigned clock = 0;
  const bool known =
      card_ != nullptr && call("nvmlDeviceGetClockInfo", card_, kMultiprocessorClock, &clock);
  return known ? std::optional(clock) : std::nullopt;
}

}  // namespace ulpgate::gpu
