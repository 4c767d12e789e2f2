// Eigen picks its instructions when it is compiled. So that it is not held to the baseline while
// our kernels dispatch, loops.cpp is compiled once for each of these.
#pragma once

#include <span>

#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"
#include "ulpgate/call.h"

namespace ulpgate::cpu {

template <Isa kIsa, class T>
struct EigenLoops {
  static void linspaced(std::span<T> out, Progression progression, Chunk chunk);
  static void cast(std::span<const T> x, std::span<std::int32_t> out);
  static void cast(std::span<const T> x, std::span<std::int64_t> out);
  static void cast(std::span<const T> x, std::span<std::uint8_t> out);
};

}  // namespace ulpgate::cpu
