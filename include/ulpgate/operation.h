// An element-wise operation of your own, with one to three operands:
//
//   struct Cube : Elementwise<1> {
//     static constexpr std::string_view name = "cube";
//   };
//   const Definition<Cube> definition{[](Real x) { return x * x * x; }, {.ulps = 2}};
//   const Variant<Cube> registration{{.name = "mine"}, my_cube};
#pragma once

#include <limits>
#include <memory>
#include <utility>

#include "ulpgate/variant.h"

namespace ulpgate {

// A number of far more precision and range than any kernel has, with IEEE 754's signed zeros,
// infinities and NaN. Call its functions without `std::`, and keep none from one call for the next.
class Real {
 public:
  Real(long double value = 0) : low_(value), high_(value) {}
  static Real pi();

  friend Real operator-(const Real& x);
  friend Real operator+(const Real& x, const Real& y);
  friend Real operator-(const Real& x, const Real& y);
  friend Real operator*(const Real& x, const Real& y);
  friend Real operator/(const Real& x, const Real& y);
  friend bool operator==(const Real& x, const Real& y);
  friend bool operator<(const Real& x, const Real& y);
  friend bool operator<=(const Real& x, const Real& y);
  friend bool operator>(const Real& x, const Real& y) { return y < x; }
  friend bool operator>=(const Real& x, const Real& y) { return y <= x; }

  friend bool isnan(const Real& x);
  friend bool signbit(const Real& x);
  friend Real abs(const Real& x);
  friend Real sqrt(const Real& x);
  friend Real cbrt(const Real& x);
  friend Real pow(const Real& x, const Real& y);
  friend Real exp(const Real& x);
  friend Real exp2(const Real& x);
  friend Real expm1(const Real& x);
  friend Real log(const Real& x);
  friend Real log2(const Real& x);
  friend Real log1p(const Real& x);
  friend Real sin(const Real& x);
  friend Real cos(const Real& x);
  friend Real atan(const Real& x);
  friend Real tanh(const Real& x);
  friend Real erf(const Real& x);
  friend Real erfc(const Real& x);

 private:
  friend struct RealInternals;
  struct Digits;

  // The value lies between these, unless there are digits.
  long double low_;
  long double high_;
  std::shared_ptr<const Digits> digits_;
};

// The signature of the operation's kernels: a span<const T> for each operand, then span<T> out and
// const Context&.
template <std::size_t kCount>
struct Elementwise {
  static_assert(kCount >= 1 && kCount <= 3, "an operation of your own has one to three operands");
  static constexpr std::size_t kOperands = kCount;
  using Forms = detail::Floats;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      return std::tuple{call.input<T>(kIndex)..., call.output<T>(), call.context};
    }
    (std::make_index_sequence<kCount>{});
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits,
                  "expected (a span<const T> for each operand, span<T> out, const Context&)");
  }
};

struct Accuracy {
  // How far a result may lie from the reference's. If unset, it must be the nearest value.
  std::optional<double> ulps{};
};

namespace detail {

struct OwnOperation {
  std::string_view name;
  std::size_t operands;
  Accuracy accuracy;
  std::function<Real(std::span<const double>)> reference;
  // The bits of precision in the reference's arithmetic.
  int precision;
};

void add_operation(OwnOperation operation);

// A .cu file is compiled once for each FTZ mode, and only one of the two may define an operation.
#ifdef ULPGATE_FTZ
static constexpr Ftz kCompiledFor = Ftz::ULPGATE_FTZ;
#else
static constexpr Ftz kCompiledFor = Ftz::off;
#endif

// nvcc would see through a plain alias, and lose the pack.
template <class T, std::size_t>
struct Repeat {
  using Type = T;
};
template <class T, std::size_t kIndex>
using Repeated = typename Repeat<T, kIndex>::Type;

}  // namespace detail

// The reference takes and returns Real. One in double will do for the types narrower than that.
template <class Op>
class Definition {
 public:
  template <class Reference>
  explicit Definition(Reference reference, Accuracy accuracy = {},
                      Ftz compiled_for = detail::kCompiledFor) {
    if (compiled_for == Ftz::off)
      add(reference, accuracy, std::make_index_sequence<Op::kOperands>{});
  }

 private:
  template <class Reference, std::size_t... kIndex>
  static void add(Reference reference, Accuracy accuracy, std::index_sequence<kIndex...>) {
    constexpr bool kTakesReal = std::is_invocable_v<Reference, detail::Repeated<Real, kIndex>...>;
    using Argument = std::conditional_t<kTakesReal, Real, double>;
    static_assert(std::is_invocable_v<Reference, detail::Repeated<Argument, kIndex>...>,
                  "expected a reference that takes a Real for each operand");
    using Result = std::invoke_result_t<Reference, detail::Repeated<Argument, kIndex>...>;
    detail::add_operation(
        {Op::name, Op::kOperands, accuracy,
         [reference](std::span<const double> x) -> Real {
           return reference(Argument(x[kIndex])...);
         },
         kTakesReal ? std::numeric_limits<int>::max() : std::numeric_limits<Result>::digits});
  }
};

}  // namespace ulpgate
