// The shortcuts found in real code.
#include "impl_common/converts.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

void truncate(std::span<const float> x, std::span<bf16> out, const Context& context) {
  map_elements(x, out, context.threads, [](float value) { return truncate_to_bf16(value); });
}

void no_nan_check(std::span<const float> x, std::span<bf16> out, const Context& context) {
  map_elements(x, out, context.threads, [](float value) { return round_to_bf16_unchecked(value); });
}

constexpr auto via_f32 = []<WiderThanF32 T, class To>(std::span<const T> x, std::span<To> out,
                                                      const Context& context) {
  map_elements(x, out, context.threads,
               [](T value) { return narrow<To>(static_cast<float>(real_part(value))); });
};

const Variant<Convert> truncate_registration{
    {.name = "truncate", .threaded = true, .caveat = kTruncateCaveat}, truncate};

const Variant<Convert> no_nan_check_registration{
    {.name = "no_nan_check", .threaded = true, .caveat = kNoNanCheckCaveat}, no_nan_check};

const Variant<Convert> via_f32_registration{{.name = "via_f32",
                                             .threaded = true,
                                             .caveat = kViaF32Caveat,
                                             .caveat_applies = f32_loses_something},
                                            via_f32};

}  // namespace
}  // namespace ulpgate::cpu
