// The signature of each operation's kernels. T is f16, bf16, float or double.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

#include "ulpgate/call.h"

namespace ulpgate {
namespace detail {

template <class... T>
struct TypeList {};

// An element type, and the result type of an operation that has a choice of one.
template <class T, class To = void>
struct Form {};

// An operation lists its forms with the most usual first, which makes them its defaults. A kernel
// that takes `auto...` is compiled for all of them, so a released list must never grow.
using Floats = TypeList<Form<float>, Form<f16>, Form<bf16>, Form<double>>;

template <class... To>
using FloatsTo =
    TypeList<Form<float, To>..., Form<f16, To>..., Form<bf16, To>..., Form<double, To>...>;

inline Ordering ordering_in(const Call& call) {
  return {call.choice<Order>(0), call.choice<Direction>(1)};
}

struct Arithmetic {
  using Forms = Floats;

  template <class T, class>
  static auto arguments(const Call& call) {
    return std::tuple{call.input<T>(), call.input<T>(1), call.output<T>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<const T> y, span<T> out, const Context&)");
  }
};

struct Comparison {
  using Forms = Floats;

  template <class T, class>
  static auto arguments(const Call& call) {
    return std::tuple{call.input<T>(), call.input<T>(1), call.output<std::uint8_t>(),
                      call.choice<Order>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<const T> y, span<uint8_t> out, Order, "
                  "const Context&)");
  }
};

// `x` is never empty, and `out` has one element.
struct Extreme {
  using Forms = Floats;

  template <class T, class>
  static auto arguments(const Call& call) {
    return std::tuple{call.input<T>(), call.output<std::uint64_t>(), call.choice<Order>(),
                      call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<const T> x, span<uint64_t> out, Order, const Context&)");
  }
};

}  // namespace detail

struct Sort {
  static constexpr std::string_view name = "sort";
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<T>(), detail::ordering_in(call), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<const T> x, span<T> out, Ordering, const Context&)");
  }
};

struct Argsort {
  static constexpr std::string_view name = "argsort";
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<std::uint32_t>(), detail::ordering_in(call),
                      call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<uint32_t> out, Ordering, const Context&)");
  }
};

struct Range {
  static constexpr std::string_view name = "range";
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.output<T>(), Progression{call.parameters[0], call.parameters[1]},
                      call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<T> out, Progression, const Context&)");
  }
};

struct Cast {
  static constexpr std::string_view name = "cast";
  using Forms = detail::FloatsTo<std::int32_t, std::int64_t, std::uint8_t>;

  template <class T, class To>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<To>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<To> out, const Context&), "
                  "with To int32_t, int64_t or uint8_t");
  }
};

struct Convert {
  static constexpr std::string_view name = "convert";
  template <class T, class To>
  using Form = detail::Form<T, To>;
  using Forms =
      detail::TypeList<Form<float, bf16>, Form<float, f16>, Form<bf16, float>, Form<f16, float>,
                       Form<double, bf16>, Form<double, f16>, Form<bf16, double>, Form<f16, double>,
                       Form<f16, bf16>, Form<bf16, f16>, Form<std::int32_t, bf16>,
                       Form<std::int32_t, f16>, Form<std::int64_t, bf16>, Form<std::int64_t, f16>,
                       Form<c64, bf16>, Form<c128, bf16>, Form<bf16, c64>, Form<bf16, c128>>;

  template <class T, class To>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<To>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<To> out, const Context&), "
                  "with T or To f16 or bf16");
  }
};

struct Add : detail::Arithmetic {
  static constexpr std::string_view name = "add";
};
struct Sub : detail::Arithmetic {
  static constexpr std::string_view name = "sub";
};
struct Mul : detail::Arithmetic {
  static constexpr std::string_view name = "mul";
};
struct Div : detail::Arithmetic {
  static constexpr std::string_view name = "div";
};
struct Logaddexp : detail::Arithmetic {
  static constexpr std::string_view name = "logaddexp";
  using Forms = detail::TypeList<detail::Form<bf16>, detail::Form<f16>>;
};

struct Neg {
  static constexpr std::string_view name = "neg";
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(), call.output<T>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<const T> x, span<T> out, const Context&)");
  }
};

struct Lt : detail::Comparison {
  static constexpr std::string_view name = "lt";
};
struct Le : detail::Comparison {
  static constexpr std::string_view name = "le";
};
struct Gt : detail::Comparison {
  static constexpr std::string_view name = "gt";
};
struct Ge : detail::Comparison {
  static constexpr std::string_view name = "ge";
};
struct Eq : detail::Comparison {
  static constexpr std::string_view name = "eq";
};
struct Ne : detail::Comparison {
  static constexpr std::string_view name = "ne";
};

struct Argmax : detail::Extreme {
  static constexpr std::string_view name = "argmax";
};
struct Argmin : detail::Extreme {
  static constexpr std::string_view name = "argmin";
};

}  // namespace ulpgate
