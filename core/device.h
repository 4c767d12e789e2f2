// What the harness needs of the hardware that runs a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/names.h"
#include "ulpgate/variant.h"

namespace ulpgate {

// An allocation on a device, aligned to at least 256 bytes.
class Memory {
 public:
  virtual ~Memory() = default;

  // As kernels see it. The host may not be able to follow these addresses.
  [[nodiscard]] virtual std::span<std::byte> bytes() const = 0;
  virtual void fill(std::size_t offset, std::size_t count, std::byte value) = 0;
  virtual void write(std::size_t offset, std::span<const std::byte> from) = 0;
  // Readable by the host until this memory is next used.
  virtual std::span<const std::byte> read(std::size_t offset, std::size_t count) = 0;
};

struct Mode {
  Ftz ftz = Ftz::off;
  int threads = 1;
};

struct Elapsed {
  double seconds = 0;
  // False if some of the work was seen to run in another floating-point mode.
  bool mode_held = true;
};

struct DeviceInfo {
  std::string hardware{};
  std::string isa{};
  std::string driver{};
  std::string libraries{};
  // What `--threads all` means.
  int threads = 1;
};

class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceInfo describe() const = 0;
  [[nodiscard]] virtual std::uint64_t available_bytes() const = 0;
  // Throws std::bad_alloc.
  virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;

  // Calls the kernel `repeats` times in `mode`, and times only that.
  virtual Elapsed run(const detail::ErasedKernel& kernel, const detail::Call& call, Mode mode,
                      std::uint64_t repeats) = 0;

  // The canary: whether arithmetic on subnormals behaves as `mode` says wherever kernels run.
  virtual bool proves(Mode mode) = 0;

  // Plain loops that read a call's input and write its output. The fastest is the limit.
  [[nodiscard]] virtual std::vector<detail::ErasedKernel> limit_loops() const = 0;
};

// The message says why, in one line.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A back end registers its device with a static object of this type.
struct DeviceRegistration {
  DeviceRegistration(DeviceKind kind, std::function<std::unique_ptr<Device>()> open);
};

// Throws DeviceUnavailable.
std::unique_ptr<Device> open_device(DeviceKind kind);

}  // namespace ulpgate
