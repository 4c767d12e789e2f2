// An f32 multiplication on the GPU. It is compiled twice, with FTZ off and on.
#include <ulpgate/gpu.h>

namespace {

__global__ void multiply(const float* x, const float* y, float* out, std::size_t n) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < n) out[i] = x[i] * y[i];
}

void my_mul(std::span<const float> x, std::span<const float> y, std::span<float> out,
            const ulpgate::Context& context) {
  if (x.empty()) return;  // CUDA refuses a launch of no blocks.
  auto* stream = static_cast<cudaStream_t>(context.stream);
  const auto blocks = static_cast<unsigned>((x.size() + 255) / 256);
  multiply<<<blocks, 256, 0, stream>>>(x.data(), y.data(), out.data(), x.size());
}

const ulpgate::Variant<ulpgate::Mul> registration{ulpgate::on_gpu({.name = "mine"}), my_mul};

}  // namespace
