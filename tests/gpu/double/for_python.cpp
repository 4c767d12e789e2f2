// What the stand-ins for CuPy and JAX call, through ctypes.
#include <algorithm>

#include "double.h"

extern "C" {

void* gpu_double_allocate(std::size_t bytes) {
  void* start = nullptr;
  return cudaMalloc(&start, std::max<std::size_t>(bytes, 1)) == cudaSuccess ? start : nullptr;
}

cudaStream_t gpu_double_private_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

int gpu_double_launch(cudaStream_t stream, void (*kernel)()) {
  return ulpgate::gpu_double::launch(stream, kernel);
}

int gpu_double_wait(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
}
