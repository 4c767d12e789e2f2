// The C library's scalar functions, in the forms that do not cancel.
#include <cmath>
#include <numbers>

#include "impl_common/converts.h"
#include "impl_cpu/functions/glibc.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

// An activation is x times a factor that is 0 at -inf, and infinity times zero would be NaN.
template <class Float>
Float above_infinity(Float x) {
  return x < std::numeric_limits<Float>::lowest() ? std::numeric_limits<Float>::lowest() : x;
}

template <class Float>
Float by_libm(Exp /*op*/, Float x) {
  return std::exp(x);
}
template <class Float>
Float by_libm(Log /*op*/, Float x) {
  return std::log(x);
}
template <class Float>
Float by_libm(Tanh /*op*/, Float x) {
  return std::tanh(x);
}
template <class Float>
Float by_libm(Sigmoid /*op*/, Float x) {
  return 1 / (1 + std::exp(-x));
}
template <class Float>
Float by_libm(Silu /*op*/, Float x) {
  return above_infinity(x) / (1 + std::exp(-x));
}
template <class Float>
Float by_libm(Gelu /*op*/, Float x) {
  return above_infinity(x) / 2 * std::erfc(x * (-std::numbers::sqrt2_v<Float> / 2));
}
template <class Float>
Float by_libm(GeluTanh /*op*/, Float x) {
  constexpr auto kScale = static_cast<Float>(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  constexpr auto kCubic = static_cast<Float>(0.044715);
  return above_infinity(x) / (1 + std::exp(-kScale * (x + kCubic * x * x * x)));
}

template <class Op>
Variant<Op> libm() {
  return {with_glibcs_caveat<Op>({.name = "libm", .source = "libm", .threaded = true}),
          []<class T>(std::span<const T> x, std::span<T> out, const Context& context) {
            for_each_chunk(out.size(), context.threads, [&](Chunk chunk) {
              for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
                out[i] = narrow<T>(by_libm(Op{}, widen(x[i])));
              }
            });
          }};
}

const std::tuple registrations{libm<Exp>(),  libm<Log>(),  libm<Tanh>(),    libm<Sigmoid>(),
                               libm<Silu>(), libm<Gelu>(), libm<GeluTanh>()};

}  // namespace
}  // namespace ulpgate::cpu
