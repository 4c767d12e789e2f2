// Eigen picks its instructions when it is compiled. So that it is not held to the baseline while
// our kernels dispatch, loops.cpp is compiled once for each of these.
#pragma once

#include <span>

#include "impl_cpu/isa.h"
#include "impl_cpu/parts.h"

namespace ulpgate::cpu {

template <Isa kIsa, class T>
void eigen_linspaced(std::span<T> out, Progression progression, Chunk chunk);

template <Isa kIsa, class Op>
void eigen_elementwise(const Part& part);

}  // namespace ulpgate::cpu
