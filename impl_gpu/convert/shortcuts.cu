// The shortcuts found in real code.
#include "impl_common/converts.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct Truncate {
  __device__ bf16 operator()(float value) const { return truncate_to_bf16(value); }
};

struct NoNanCheck {
  __device__ bf16 operator()(float value) const { return round_to_bf16_unchecked(value); }
};

template <class To>
struct ViaF32 {
  template <class T>
  __device__ To operator()(T value) const {
    return round_to<To>(static_cast<float>(real_part(value)));
  }
};

template <class Formula>
void to_bf16(std::span<const float> x, std::span<bf16> out, const Context& context) {
  map_elements(x.data(), out, Formula{}, stream_of(context));
}

struct ViaF32Kernel {
  template <WiderThanF32 T, class To>
  void operator()(std::span<const T> x, std::span<To> out, const Context& context) const {
    map_elements(x.data(), out, ViaF32<To>{}, stream_of(context));
  }
};

const Variant<Convert> truncate_registration{
    on_gpu({.name = "truncate", .caveat = kTruncateCaveat}), to_bf16<Truncate>};

const Variant<Convert> no_nan_check_registration{
    on_gpu({.name = "no_nan_check", .caveat = kNoNanCheckCaveat}), to_bf16<NoNanCheck>};

const Variant<Convert> via_f32_registration{
    on_gpu({.name = "via_f32", .caveat = kViaF32Caveat, .caveat_applies = f32_loses_something}),
    ViaF32Kernel{}};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
