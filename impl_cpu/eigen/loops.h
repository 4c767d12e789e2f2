// Eigen picks its instructions when it is compiled. So that it is not held to the baseline while
// our kernels dispatch, loops.cpp is compiled once for each of these.
#pragma once

#include <span>

#include "impl_common/float_bits.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/parts.h"

namespace ulpgate::cpu {

template <Isa kIsa, class T>
void eigen_linspaced(std::span<T> out, Progression progression, Chunk chunk);

template <Isa kIsa, class Op>
void eigen_elementwise(const Part& part);

template <Isa kIsa, class T>
ComputeOf<T> eigen_sum(std::span<const T> x);

template <class Use>
void with_eigens_best_isa(const Use& use) {
#ifdef __x86_64__
  if (best_isa() != Isa::baseline) return use.template operator()<Isa::avx2>();
#endif
  use.template operator()<Isa::baseline>();
}

}  // namespace ulpgate::cpu
