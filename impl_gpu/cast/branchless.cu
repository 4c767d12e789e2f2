// Masks in place of branches: the same formula as on the CPU.
#include "impl_common/casts.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class To>
struct BranchlessCast {
  template <class T>
  __device__ To operator()(T value) const {
    return branchless_cast<To>(to_compute(value));
  }
};

template <class T, class To>
void branchless(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, BranchlessCast<To>{}, stream_of(context));
}

const Variant<Cast> branchless_registration{on_gpu({.name = "branchless"}),
                                            [](auto... args) { branchless(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
