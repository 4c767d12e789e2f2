// The conversion written out, with branches and with masks: the same formula as on the CPU.
#include "impl_gpu/convert/functors.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// Left alone, nvcc turns these short arms into selects, and `branchy` would be `branchless`. It
// cannot do that to a call.
template <class Bits>
__host__ __device__ __attribute__((noinline)) Bits behind_a_call(Bits value) {
  asm volatile("");
  return value;
}

struct ByBranches {
  template <class Bits>
  __host__ __device__ static Bits choose(bool is_special, Bits special, Bits usual) {
    if (is_special) return behind_a_call(special);
    return usual;
  }
};

template <class By, class T, class To>
void by_formula(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, FormulaConvert<To, By>{}, stream_of(context));
}

const Variant<Convert> branchy{on_gpu({.name = "branchy"}),
                               [](auto... args) { by_formula<ByBranches>(args...); }};
const Variant<Convert> branchless{on_gpu({.name = "branchless"}),
                                  [](auto... args) { by_formula<ByMasks>(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
