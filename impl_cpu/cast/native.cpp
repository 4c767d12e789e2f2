// The bare hardware conversion, alone and with a test for NaN.
#include "impl_common/casts.h"
#include "impl_common/rounding.h"
#include "impl_cpu/cast/hardware_cast.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T, class To>
void native(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return native_cast<To>(widen(value)); });
}

template <class T, class To>
void nan_check(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return nan_checked_cast<To>(widen(value)); });
}

const Variant<Cast> native_registration{
    {.name = "native",
     .threaded = true,
     .caveat = "NaN and values out of range give whatever the hardware gives.",
     .caveat_applies = hardware_cast_is_wrong},
    [](auto... args) { native(args...); }};

const Variant<Cast> nan_check_registration{
    {.name = "nan_check",
     .threaded = true,
     .caveat = "NaN gives 0, but values out of range do not saturate.",
     .caveat_applies = hardware_cast_is_wrong},
    [](auto... args) { nan_check(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
