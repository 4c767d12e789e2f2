// The double's cards. The third, if there is one, is too old for the build.
#include <cstdio>

#include "double.h"

using namespace ulpgate::gpu_double;

namespace {

cudaError_t status_of_query(std::string_view function) {
  return call_fails(function) ? cudaErrorUnknown : cudaSuccess;
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  if (call_fails("cudaGetDeviceCount")) return cudaErrorInsufficientDriver;
  *count = static_cast<int>(setting("DOUBLE_CARDS", 2));
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  *driverVersion = 11'080;
  return status_of_query("cudaDriverGetVersion");
}

cudaError_t cudaSetDevice(int device) {
  chosen_card = device;
  return status_of_query("cudaSetDevice");
}

cudaError_t cudaGetDevice(int* device) {
  *device = chosen_card;
  return status_of_query("cudaGetDevice");
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  std::snprintf(prop->name, sizeof(prop->name), "Test double %d, not a GPU", device);
  return status_of_query("cudaGetDeviceProperties");
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
  std::snprintf(pciBusId, static_cast<std::size_t>(len), "0000:0%d:00.0", device);
  return status_of_query("cudaDeviceGetPCIBusId");
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  switch (attr) {
    case cudaDevAttrComputeCapabilityMajor: *value = 9 - device; break;
    case cudaDevAttrComputeCapabilityMinor: *value = 0; break;
    case cudaDevAttrClockRate: *value = 2'000'000; break;
    case cudaDevAttrL2CacheSize: *value = kL2Bytes; break;
    case cudaDevAttrMultiProcessorCount: *value = 8; break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = static_cast<int>(shared_limit()); break;
    default: return cudaErrorInvalidValue;
  }
  return status_of_query("cudaDeviceGetAttribute");
}

const char* cudaGetErrorName(cudaError_t error) {
  return error == cudaErrorIllegalAddress ? "cudaErrorIllegalAddress" : "cudaErrorOther";
}

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorNoDevice ? "no device" : "the double says no";
}
