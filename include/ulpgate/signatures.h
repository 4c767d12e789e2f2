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

using Floats = TypeList<f16, bf16, float, double>;
using NoTarget = TypeList<void>;

}  // namespace detail

struct Sort {
  static constexpr std::string_view name = "sort";
  using Dtypes = detail::Floats;
  using Targets = detail::NoTarget;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.x_as<T>(), call.out_as<T>(), call.ordering, call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<const T> x, span<T> out, Ordering, const Context&)");
  }
};

struct Argsort {
  static constexpr std::string_view name = "argsort";
  using Dtypes = detail::Floats;
  using Targets = detail::NoTarget;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.x_as<T>(), call.out_as<std::uint32_t>(), call.ordering, call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<uint32_t> out, Ordering, const Context&)");
  }
};

struct Range {
  static constexpr std::string_view name = "range";
  using Dtypes = detail::Floats;
  using Targets = detail::NoTarget;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.out_as<T>(), call.progression, call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<T> out, Progression, const Context&)");
  }
};

struct Cast {
  static constexpr std::string_view name = "cast";
  using Dtypes = detail::Floats;
  using Targets = detail::TypeList<std::int32_t, std::int64_t, std::uint8_t>;

  template <class T, class To>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.x_as<T>(), call.out_as<To>(), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<To> out, const Context&), "
                  "with To int32_t, int64_t or uint8_t");
  }
};

}  // namespace ulpgate
