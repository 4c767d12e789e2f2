// An operation of one's own in a file that is compiled for both FTZ modes.
#include <ulpgate/gpu.h>
#include <ulpgate/operation.h>

namespace {

struct Square : ulpgate::Elementwise<1> {
  static constexpr std::string_view name = "square";
};
const ulpgate::Definition<Square> definition{[](auto x) { return x * x; }};

__global__ void square(const float* x, float* out, std::size_t n) {
  const std::size_t i = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (i < n) out[i] = x[i] * x[i];
}

void my_square(std::span<const float> x, std::span<float> out, const ulpgate::Context& context) {
  if (x.empty()) return;
  auto* stream = static_cast<cudaStream_t>(context.stream);
  const auto blocks = static_cast<unsigned>((x.size() + 255) / 256);
  square<<<blocks, 256, 0, stream>>>(x.data(), out.data(), x.size());
}

const ulpgate::Variant<Square> registration{ulpgate::on_gpu({.name = "mine"}), my_square};

}  // namespace
