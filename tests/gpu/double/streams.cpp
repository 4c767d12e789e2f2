// The double's queue of work, and its clock.
#include <chrono>
#include <cstring>
#include <utility>
#include <vector>

#include "device_memory.h"
#include "double.h"

struct CUstream_st {
  int card;
  // Such a stream has a queue of its own, and no part in the clock.
  bool is_non_blocking = false;
};
struct CUevent_st {
  int card;
  double microseconds;
};

namespace ulpgate::gpu_double {
namespace {

// Each cost shows in a digit of its own, so a time tells what was between its events.
constexpr double kLaunchLatency = 1;
constexpr double kColdKernel = 10;
constexpr double kWarmKernel = 100;
constexpr double kFillOrCopy = 1000;

using Queue = std::vector<std::function<void()>>;

struct Machine {
  Queue queue;
  Queue private_queue;
  double microseconds = 0;
  bool l2_is_cold = false;
  // A kernel that watches the timer has run, so what follows it was enqueued in time.
  bool was_held = false;
  bool is_timing = false;
  cudaError_t last_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
};

Machine& machine() {
  static Machine the_one;
  return the_one;
}

cudaError_t status_of(std::string_view function) {
  return call_fails(function) ? cudaErrorUnknown : machine().sticky_error;
}

// Adds its life to the tally.
class Stopwatch {
 public:
  Stopwatch() = default;
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    tally().nanoseconds += static_cast<std::uint64_t>((Clock::now() - start_).count());
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

cudaError_t drain(Queue& queue = machine().queue) {
  ++tally().waits;
  const Stopwatch stopwatch;
  const DeviceAccess access;
  for (const auto& work : std::exchange(queue, {})) {
    if (machine().sticky_error == cudaSuccess) work();
  }
  machine().was_held = false;
  return machine().sticky_error;
}

}  // namespace

cudaError_t launch(cudaStream_t stream, std::function<void()> kernel) {
  ++tally().calls;
  if (stream == nullptr || stream->card != chosen_card) {
    return machine().last_error = cudaErrorInvalidResourceHandle;
  }
  if (stream->is_non_blocking) {
    machine().private_queue.push_back(std::move(kernel));
    return cudaSuccess;
  }
  machine().queue.emplace_back([kernel = std::move(kernel)] {
    Machine& m = machine();
    m.microseconds +=
        (m.was_held ? 0 : kLaunchLatency) + (m.l2_is_cold ? kColdKernel : kWarmKernel);
    kernel();
  });
  return cudaSuccess;
}

bool is_being_timed() { return machine().is_timing; }

void fault(cudaError_t error) { machine().sticky_error = error; }

std::uint64_t read_timer() {
  static std::uint64_t nanoseconds = 0;
  machine().was_held = true;
  ++load().busy_milliseconds;
  return nanoseconds += 1'000'000;
}

}  // namespace ulpgate::gpu_double

using namespace ulpgate::gpu_double;

cudaError_t cudaGetLastError() {
  const cudaError_t last = std::exchange(machine().last_error, cudaSuccess);
  return last != cudaSuccess ? last : status_of("cudaGetLastError");
}

cudaError_t cudaStreamCreate(cudaStream_t* pStream) {
  if (call_fails("cudaStreamCreate")) return cudaErrorUnknown;
  ++tally().contexts;
  *pStream = new CUstream_st{chosen_card};
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* pStream, unsigned flags) {
  *pStream = new CUstream_st{chosen_card, flags == cudaStreamNonBlocking};
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return status_of("cudaStreamDestroy");
}

cudaError_t cudaDeviceSynchronize() {
  drain();
  drain(machine().private_queue);
  return status_of("cudaDeviceSynchronize");
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  drain(stream->is_non_blocking ? machine().private_queue : machine().queue);
  return status_of("cudaStreamSynchronize");
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  if (call_fails("cudaEventCreate")) return cudaErrorUnknown;
  *event = new CUevent_st{chosen_card, 0};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  drain();
  delete event;
  return status_of("cudaEventDestroy");
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  if (event->card != stream->card) return cudaErrorInvalidResourceHandle;
  machine().is_timing = !machine().is_timing;
  machine().queue.emplace_back([event] { event->microseconds = machine().microseconds; });
  return status_of("cudaEventRecord");
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  if (!machine().queue.empty()) return cudaErrorNotReady;
  ++load().samples;
  load().sample_has_just_ended = true;
  *ms = static_cast<float>((end->microseconds - start->microseconds) / 1000);
  return status_of("cudaEventElapsedTime");
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t /*stream*/) {
  if (!is_on_device(devPtr, count)) return cudaErrorInvalidValue;
  machine().queue.emplace_back([=] {
    std::memset(devPtr, value, count);
    machine().microseconds += kFillOrCopy;
    // Exactly, so that poisoning a large buffer does not pass for it.
    machine().l2_is_cold = std::cmp_equal(count, kL2Bytes);
  });
  return status_of("cudaMemsetAsync");
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (is_on_device(dst, count) != (kind != cudaMemcpyDeviceToHost) ||
      is_on_device(src, count) != (kind != cudaMemcpyHostToDevice)) {
    return cudaErrorInvalidValue;
  }
  if (kind != cudaMemcpyDeviceToDevice) tally().bytes_transferred += count;
  const Stopwatch stopwatch;
  // The host's bytes are taken at once, as those of pageable memory are.
  const auto* from = static_cast<const std::byte*>(src);
  std::vector<std::byte> staged(from, from + (kind == cudaMemcpyHostToDevice ? count : 0));
  machine().queue.emplace_back([=, staged = std::move(staged)] {
    std::memcpy(dst, staged.empty() ? src : staged.data(), count);
    machine().microseconds += kFillOrCopy;
    machine().l2_is_cold = false;
  });
  return status_of("cudaMemcpyAsync");
}
