// What the variants of the functions share, whoever computes them.
#pragma once

#include "ulpgate/functions.h"

namespace ulpgate {

using UnaryFunctions = detail::TypeList<Exp, Log, Tanh, Sigmoid, Silu, Gelu, GeluTanh>;
// Those that every library has.
using ElementaryFunctions = detail::TypeList<Exp, Log, Tanh>;

// What `fast` states: half of an f32's digits.
inline constexpr double kRoughUlps = 4096;

// The results of `make(op)` for each, in order.
template <class List = UnaryFunctions, class Make>
auto for_each_function(const Make& make) {
  return [&]<class... Op>(detail::TypeList<Op...>) { return std::tuple{make(Op{})...}; }(List{});
}

}  // namespace ulpgate
