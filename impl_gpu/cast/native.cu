// The bare hardware conversion, alone and with a test for NaN.
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class To>
struct NativeCast {
  template <class T>
  __device__ To operator()(T value) const {
    return hardware_cast<To>(to_compute(value));
  }
};

template <class To>
struct NanCheckCast {
  template <class T>
  __device__ To operator()(T value) const {
    const auto x = to_compute(value);
    return portable::isnan(x) ? To{0} : hardware_cast<To>(x);
  }
};

template <class T, class To>
void native(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, NativeCast<To>{}, stream_of(context));
}

template <class T, class To>
void nan_check(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x.data(), out, NanCheckCast<To>{}, stream_of(context));
}

const Variant<Cast> native_registration{
    on_gpu({.name = "native",
            .caveat = "NaN gives the lowest integer from f64 or to i64, and a cast to u8 wraps.",
            .caveat_applies = [](Types t) { return t.dtype == Dtype::f64 || t.to != Dtype::i32; }}),
    [](auto... args) { native(args...); }};

const Variant<Cast> nan_check_registration{
    on_gpu({.name = "nan_check",
            .caveat = "NaN gives 0, but a cast to u8 wraps.",
            .caveat_applies = [](Types t) { return t.to == Dtype::u8; }}),
    [](auto... args) { nan_check(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
