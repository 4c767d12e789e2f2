// What the harness needs of the hardware that runs a kernel.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/activity.h"
#include "core/names.h"
#include "core/watched.h"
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
  // One of DeviceInfo::isas; empty for the best.
  std::string isa{};
};

using Inputs = decltype(detail::Call::inputs);

// What a device needs to make a batch's time fit for the record. It poisons, and then copies the
// inputs in, at the last moment, so that nothing can start on them before the clock does.
struct Staging {
  // For each call, its inputs on the host.
  std::vector<Inputs> sources{};
  std::function<void()> poison{};
  // The first call with the parameters of an earlier one. Until the poisoning, it may be made to
  // warm the kernel's code: its inputs are then still old values.
  detail::Call rehearsal{};
};

class Guest;
using Lines = std::span<const std::byte* const>;

// Calls that are made one after another, each on buffers of its own, and timed together.
struct Batch {
  std::span<const detail::Call> calls{};
  // The problem's length, by which a kernel shares its work among threads.
  std::size_t n = 0;
  Doing doing = Doing::kernel;
  // Asked as the clock stops: lines of the outputs, each of kWatchedBytes and aligned to that.
  std::function<Lines()> watched = [] { return Lines{}; };
  // Null unless this is a sample.
  const Staging* staging = nullptr;
  // If there is one, there is one call, which it must prepare before a sample's inputs arrive.
  Guest* guest = nullptr;
};

struct Elapsed {
  double seconds = 0;
  // False if some of the work was seen to run in another floating-point mode.
  bool mode_held = true;
  // Whether the clock had dropped; unknown where it is not watched.
  std::optional<bool> throttled{};
  // What the reader of this time should know about how it was taken.
  std::string_view remark{};
  // How many cores a sample kept busy beyond its mode's threads.
  double extra_cores = 0;
  // What the watched lines held as the clock stopped.
  std::vector<std::byte> watched{};
};

struct DeviceId {
  DeviceKind kind = DeviceKind::cpu;
  int index = 0;

  auto operator<=>(const DeviceId&) const = default;
};

struct DeviceInfo {
  std::string hardware{};
  std::string isa{};
  std::string driver{};
  std::string libraries{};
  std::string power_limit_w{};
  // What `--threads all` means.
  int threads = 1;
  // What `--isa` may name, best first.
  std::vector<std::string> isas{};
};

class Device {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceId id() const { return {}; }
  [[nodiscard]] virtual DeviceInfo describe() const = 0;
  [[nodiscard]] virtual std::uint64_t available_bytes() = 0;
  virtual std::unique_ptr<Memory> allocate(std::size_t bytes) = 0;
  // Memory that a kernel has allocated, readable by the host until the next fetch.
  virtual std::span<const std::byte> fetch(std::span<const std::byte> bytes) { return bytes; }

  // Holds the whole process's kernels to a Mode's `isa`, until the next call.
  virtual void use_isa(const std::string& /*isa*/) {}

  // Calls the kernel in `mode`, waits for its work, and times only that.
  virtual Elapsed run(const detail::ErasedKernel& kernel, const Batch& batch, const Mode& mode) = 0;
  // How many calls, with buffers of these bytes each, a batch may have and still run as one would.
  [[nodiscard]] virtual std::size_t longest_batch(std::size_t /*bytes*/) const { return 1; }
  // Whether each transfer and each wait is a round trip, so that checks are best made in batches.
  [[nodiscard]] virtual bool is_remote() const { return false; }

  // The canary: whether arithmetic on subnormals behaves as `mode` says wherever kernels run.
  // It starts the mode's threads, and throws a Shortage if they cannot be had.
  virtual bool proves(const Mode& mode) = 0;

  // Plain loops that read a call's inputs and write its outputs. The fastest is the limit.
  [[nodiscard]] virtual std::vector<detail::ErasedKernel> limit_loops() const = 0;
};

using OpenDevice = std::function<std::unique_ptr<Device>(DeviceId)>;

// The message says why, in one line.
class DeviceUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Both functions may throw DeviceUnavailable.
struct Backend {
  int (*count)();
  std::unique_ptr<Device> (*open)(int index);
};

// A back end registers itself with a static object of this type.
struct BackendRegistration {
  BackendRegistration(DeviceKind kind, Backend backend);
};

int count_devices(DeviceKind kind);
std::unique_ptr<Device> open_device(DeviceId id);

}  // namespace ulpgate
