#include "device_memory.h"

#include <sys/mman.h>

#include <map>

#include "double.h"

namespace ulpgate::gpu_double {
namespace {

constexpr std::size_t kCapacity = std::size_t{256} << 20;

std::map<std::byte*, std::size_t, std::less<>>& allocations() {
  static std::map<std::byte*, std::size_t, std::less<>> by_start;
  return by_start;
}

std::size_t free_bytes() {
  std::size_t left = kCapacity;
  for (const auto& [start, size] : allocations()) left -= size;
  return left;
}

void protect_all(int protection) {
  static const bool fenced = setting("DOUBLE_FENCE", 0) != 0;
  if (!fenced) return;
  for (const auto& [start, size] : allocations()) mprotect(start, size, protection);
}

}  // namespace

bool is_on_device(const void* start, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(start);
  auto holder = allocations().upper_bound(first);
  if (holder == allocations().begin()) return false;
  --holder;
  return first + bytes <= holder->first + holder->second;
}

DeviceAccess::DeviceAccess() { protect_all(PROT_READ | PROT_WRITE); }
DeviceAccess::~DeviceAccess() { protect_all(PROT_NONE); }

}  // namespace ulpgate::gpu_double

using namespace ulpgate::gpu_double;

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  if (call_fails("cudaMalloc") || size > free_bytes()) return cudaErrorMemoryAllocation;
  const DeviceAccess access;
  *devPtr = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  allocations().emplace(static_cast<std::byte*>(*devPtr), size);
  return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
  const auto found = allocations().find(static_cast<std::byte*>(devPtr));
  if (call_fails("cudaFree") || found == allocations().end()) return cudaErrorInvalidValue;
  const cudaError_t status = cudaDeviceSynchronize();
  munmap(found->first, found->second);
  allocations().erase(found);
  return status;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = free_bytes();
  *total = kCapacity;
  return call_fails("cudaMemGetInfo") ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned /*flags*/) {
  if (call_fails("cudaHostAlloc")) return cudaErrorMemoryAllocation;
  *pHost = std::malloc(size);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
  *pDevice = pHost;
  return call_fails("cudaHostGetDevicePointer") ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaFreeHost(void* ptr) {
  std::free(ptr);
  return call_fails("cudaFreeHost") ? cudaErrorUnknown : cudaSuccess;
}
