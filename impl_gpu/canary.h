#pragma once

#include <cuda_runtime_api.h>

namespace ulpgate::gpu {

// What arithmetic on subnormals did on the device.
struct Flushing {
  bool operands;
  bool results;
};

// One copy in each build, compiled just as its kernels are. `seen` is a device address.
namespace ftz_off {
void launch_canary(Flushing* seen, cudaStream_t stream);
}
namespace ftz_on {
void launch_canary(Flushing* seen, cudaStream_t stream);
}

}  // namespace ulpgate::gpu
