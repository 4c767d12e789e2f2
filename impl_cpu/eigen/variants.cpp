// Eigen's LinSpaced, cast, and array arithmetic and functions, one chunk per thread.
#include "impl_common/converts.h"
#include "impl_common/functions/family.h"
#include "impl_cpu/cast/hardware_cast.h"
#include "impl_cpu/eigen/loops.h"

namespace ulpgate::cpu {
namespace {

template <class T>
void linspaced(std::span<T> out, Progression progression, const Context& context) {
  for_each_chunk(out.size(), context.threads, [&](Chunk chunk) {
    with_eigens_best_isa([&]<Isa kIsa>() { eigen_linspaced<kIsa>(out, progression, chunk); });
  });
}

template <class Op>
Variant<Op> elementwise(Options options) {
  options.source = "eigen";
  options.threaded = true;
  return {options, InParts{[](const Part& part) {
            with_eigens_best_isa([&]<Isa kIsa>() { eigen_elementwise<kIsa, Op>(part); });
          }}};
}

const Variant<Range> range{
    {.name = "eigen_linspaced",
     .source = "eigen",
     .threaded = true,
     .caveat = "It recomputes the step from the two ends, which can break the error bound."},
    [](auto... args) { linspaced(args...); }};

const auto cast =
    elementwise<Cast>({.name = "eigen_cast",
                       .caveat = "NaN and values out of range give whatever the hardware gives.",
                       .caveat_applies = hardware_cast_is_wrong});

[[maybe_unused]] const std::array conversions{
    elementwise<Convert>({.name = "eigen_cast",
                          .ftz = Ftz::off,
                          .caveat = "It goes through f32, so it rounds twice.",
                          .caveat_applies = f32_loses_something}),
    elementwise<Convert>(
        {.name = "eigen_cast",
         .ftz = Ftz::on,
         .caveat = "It goes through f32, so it rounds twice, and flushes bf16's subnormals.",
         .caveat_applies = [](Types types) {
           return f32_loses_something(types) || widens_bf16_to_f64(types);
         }})};

constexpr Options kArray{.name = "eigen_array"};
const std::tuple arithmetic{elementwise<Add>(kArray), elementwise<Sub>(kArray),
                            elementwise<Mul>(kArray), elementwise<Div>(kArray),
                            elementwise<Logaddexp>(kArray)};

constexpr bool negates_by_subtracting([[maybe_unused]] Types types) {
#if defined(__x86_64__) && ULPGATE_EIGEN_MAJOR < 5
  return size_of(types.dtype) > 2;
#else
  return false;
#endif
}

const auto negation =
    elementwise<Neg>({.name = kArray.name,
                      .caveat = "Its AVX code subtracts from zero, so that -(+0) is +0.",
                      .caveat_applies = negates_by_subtracting});

template <class Op>
Variant<Op> function(Options options) {
  options.name = kArray.name;
  return elementwise<Op>(stating(kUsualUlps, options));
}

constexpr bool kIsEigen3 = ULPGATE_EIGEN_MAJOR < 5;
constexpr bool is_f32(Types types) { return types.dtype == Dtype::f32; }
// The subnormals of f16 are normal in f32.
constexpr bool clamps_subnormals(Types types) { return kIsEigen3 && types.dtype != Dtype::f16; }
constexpr std::string_view kTooRough = "It errs by more than the default bound.";

const std::tuple functions{
    function<Exp>({.caveat = "It clamps its input, so no result is zero or a small subnormal.",
                   .caveat_applies = clamps_subnormals,
                   .caveat_ftz = Ftz::off}),
    function<Log>({.caveat = "It is wrong for subnormals.", .caveat_applies = clamps_subnormals}),
    function<Tanh>({.caveat = kTooRough,
                    .caveat_applies =
                        [](Types types) {
                          return is_f32(types) || (!kIsEigen3 && types.dtype == Dtype::f64);
                        }}),
    function<Sigmoid>({.ftz = Ftz::on,
                       .caveat = kTooRough,
                       .caveat_applies =
                           [](Types types) {
                             return is_f32(types) || (kIsEigen3 && types.dtype == Dtype::f16);
                           }}),
    function<Sigmoid>(
        {.ftz = Ftz::off,
         .caveat =
             "It errs by more than the default bound, and before Eigen 5 is not zero at -inf.",
         .caveat_applies = [](Types types) {
           return is_f32(types) || (kIsEigen3 && size_of(types.dtype) == 2);
         }})};

}  // namespace
}  // namespace ulpgate::cpu
