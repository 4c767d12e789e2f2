#include "impl_gpu/device/card.h"

#include <fmt/format.h>

#include <array>

#include "impl_gpu/cuda_check.h"
#include "impl_gpu/device/support.h"

namespace ulpgate::gpu {
namespace {

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index), "asking for a device's attribute");
  return value;
}

std::string card_name(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "asking for a device's name");
  return properties.name;
}

std::string pci_bus_id(int index) {
  constexpr int kLongest = 32;
  std::array<char, kLongest> id{};
  check(cudaDeviceGetPCIBusId(id.data(), kLongest, index), "asking for a device's place");
  return id.data();
}

std::string cuda_name(int version) {
  return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

// The newest CUDA that the driver supports, or 0 if there is no driver.
int driver_cuda_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "asking for the driver's version");
  return version;
}

}  // namespace

int count_cards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  if (status != cudaErrorInsufficientDriver) {
    throw DeviceUnavailable(cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
  }
  if (driver_cuda_version() == 0) throw DeviceUnavailable("no NVIDIA driver is installed");
  throw DeviceUnavailable(fmt::format("the driver supports {}, and this build needs {}",
                                      cuda_name(driver_cuda_version()), cuda_name(CUDART_VERSION)));
}

Card::Card(int index)
    : index_(index),
      name_(card_name(index)),
      architecture_(10 * attribute(cudaDevAttrComputeCapabilityMajor, index) +
                    attribute(cudaDevAttrComputeCapabilityMinor, index)),
      rated_kilohertz_(attribute(cudaDevAttrClockRate, index)),
      nvml_(pci_bus_id(index)) {
  // A newer card compiles the PTX that the build carries.
  if (architecture_ >= oldest_built_architecture()) return;
  throw DeviceUnavailable(
      fmt::format("{} is sm_{}, and this build is for sm_{} and later; build with CUDAARCHS={}",
                  name_, architecture_, oldest_built_architecture(), architecture_));
}

DeviceInfo Card::describe() const {
  const std::optional<std::string> driver = Nvml::driver_version();
  const std::optional<unsigned> milliwatts = nvml_.power_limit_milliwatts();
  const int cccl = built_cccl_version();
  return {.hardware = name_,
          .isa = fmt::format("sm_{}", architecture_),
          .driver =
              fmt::format("{} ({})", driver.value_or("unknown"), cuda_name(driver_cuda_version())),
          .libraries = fmt::format("{}; CCCL {}.{}.{}", cuda_name(CUDART_VERSION), cccl / 100'000,
                                   cccl / 100 % 1000, cccl % 100),
          .power_limit_w = milliwatts ? fmt::format("{:g}", *milliwatts / 1000.0) : ""};
}

std::size_t Card::l2_bytes() const {
  return static_cast<std::size_t>(attribute(cudaDevAttrL2CacheSize, index_));
}

std::optional<bool> Card::is_throttled() const {
  const std::optional<unsigned> now = megahertz();
  if (!now) return std::nullopt;
  return 1000.0 * *now < 0.75 * rated_kilohertz_;
}

}  // namespace ulpgate::gpu
