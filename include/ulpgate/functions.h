// The signatures of the elementary functions and the activations, which are nearly all one:
//
//   void my_exp(std::span<const float> x, std::span<float> out, const Context& context);
//   const Variant<Exp> registration{{.name = "mine"}, my_exp};
#pragma once

#include "ulpgate/variant.h"

namespace ulpgate {
namespace detail {

struct Function {
  using Forms = Floats;

  template <class T, class To>
  static auto arguments(const Call& call) {
    return Neg::arguments<T, To>(call);
  }
  template <bool kFits>
  static void require() {
    Neg::require<kFits>();
  }
};

}  // namespace detail

struct Exp : detail::Function {
  static constexpr std::string_view name = "exp";
};
struct Log : detail::Function {
  static constexpr std::string_view name = "log";
};
struct Tanh : detail::Function {
  static constexpr std::string_view name = "tanh";
};
struct Sigmoid : detail::Function {
  static constexpr std::string_view name = "sigmoid";
};
struct Silu : detail::Function {
  static constexpr std::string_view name = "silu";
};
struct Gelu : detail::Function {
  static constexpr std::string_view name = "gelu";
};
struct GeluTanh : detail::Function {
  static constexpr std::string_view name = "gelu_tanh";
};

// `logaddexp` of float and double, with the signature of Logaddexp, which has only the 16-bit
// types.
struct WideLogaddexp : detail::Arithmetic {
  static constexpr std::string_view name = Logaddexp::name;
  using Forms = detail::TypeList<detail::Form<float>, detail::Form<double>>;
};

}  // namespace ulpgate
