// The signatures of the operations for which each row is a problem of its own:
//
//   void my_softmax(std::span<const float> x, std::span<float> out, Rows rows, const Context&);
//   const Variant<Softmax> registration{{.name = "mine"}, my_softmax};
#pragma once

#include "ulpgate/variant.h"

namespace ulpgate {

// The rows of `x` lie end to end. Only `sum` may have an empty one.
struct Rows {
  std::size_t count = 1;
  std::size_t cols = 0;

  static constexpr Rows of(std::size_t n, std::size_t cols) {
    return {cols == 0 ? 1 : n / cols, cols};
  }

  // One row of `x`, or that row's part of the output.
  template <class T>
  [[nodiscard]] constexpr std::span<T> row(std::span<T> all, std::size_t index) const {
    return all.subspan(index * (all.size() / count), all.size() / count);
  }
};

// For `scratch_bytes`.
constexpr Rows rows_of(const Shape& shape) {
  return Rows::of(shape.n, static_cast<std::size_t>(shape.parameter("cols").value_or(0)));
}

namespace detail {

template <class T>
Rows rows_in(const Call& call, std::size_t parameter) {
  return Rows::of(call.input<T>().size(), static_cast<std::size_t>(call.parameters[parameter]));
}

// Its parameters are ulps and cols.
struct OfRows {
  using Forms = Floats;

  template <class T, class>
  static auto arguments(const Call& call) {
    return std::tuple{call.input<T>(), call.output<T>(), rows_in<T>(call, 1), call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits, "expected (span<const T> x, span<T> out, Rows, const Context&)");
  }
};

// Its parameters are ulps, eps and cols.
struct Norm {
  using Forms = Floats;

  template <class T, class>
  static auto arguments(const Call& call) {
    return std::tuple{call.input<T>(), call.output<T>(), rows_in<T>(call, 2), call.parameters[1],
                      call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<T> out, Rows, double eps, const Context&)");
  }
};

}  // namespace detail

// These two have one output for each row.
struct Sum : detail::OfRows {
  static constexpr std::string_view name = "sum";
};
struct Logsumexp : detail::OfRows {
  static constexpr std::string_view name = "logsumexp";
};

struct Softmax : detail::OfRows {
  static constexpr std::string_view name = "softmax";
};
struct LogSoftmax : detail::OfRows {
  static constexpr std::string_view name = "log_softmax";
};

struct RmsNorm : detail::Norm {
  static constexpr std::string_view name = "rms_norm";
};
struct LayerNorm : detail::Norm {
  static constexpr std::string_view name = "layer_norm";
};

// It has k outputs for each row. Its parameters are order, direction, k and cols.
struct Topk {
  static constexpr std::string_view name = "topk";
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call.input<T>(),
                      call.output<std::uint32_t>(),
                      detail::rows_in<T>(call, 3),
                      static_cast<std::size_t>(call.parameters[2]),
                      detail::ordering_in(call),
                      call.context};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (span<const T> x, span<uint32_t> out, Rows, size_t k, Ordering, "
                  "const Context&)");
  }
};

}  // namespace ulpgate
