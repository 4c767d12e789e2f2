// What the variants of the functions share, whoever computes them.
#pragma once

#include "ulpgate/functions.h"

namespace ulpgate {

using UnaryFunctions = detail::TypeList<Exp, Log, Tanh, Sigmoid, Silu, Gelu, GeluTanh>;
// Those that every library has.
using ElementaryFunctions = detail::TypeList<Exp, Log, Tanh>;

// What `fast` states: half of an f32's digits.
inline constexpr double kRoughUlps = 4096;

// With the bound that it keeps in f32 and f64. All that compute in f32 keep 1 in 16 bits.
constexpr Options stating(double ulps, Options options) {
  options.ulps = ulps;
  options.ulps_of_16_bits = 1;
  return options;
}

// The contract's default, which is what a library states that promises nothing closer.
inline constexpr double kUsualUlps = 4;

// What our formulas keep, with or without FMA.
template <class Op>
inline constexpr double kOurUlps = 2;
template <>
inline constexpr double kOurUlps<Exp> = 1;
template <>
inline constexpr double kOurUlps<Tanh> = 3;
template <>
inline constexpr double kOurUlps<Sigmoid> = 3;
template <>
inline constexpr double kOurUlps<WideLogaddexp> = 3;

// The results of `make(op)` for each, in order.
template <class List = UnaryFunctions, class Make>
auto for_each_function(const Make& make) {
  return [&]<class... Op>(detail::TypeList<Op...>) { return std::tuple{make(Op{})...}; }(List{});
}

}  // namespace ulpgate
