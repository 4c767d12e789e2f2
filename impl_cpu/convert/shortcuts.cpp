// The shortcuts found in real code.
#include "impl_common/converts.h"
#include "impl_common/small_floats.h"
#include "impl_cpu/elementwise.h"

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

constexpr auto via_f16 = []<class To>(std::span<const float> x, std::span<To> out,
                                      Overflow overflow, const Context& context) {
  map_elements(x, out, context.threads, [overflow](float value) {
    return convert_to_small<To>(narrow<f16>(value), overflow);
  });
};

// The lowest bit moves a tie outward, as adding half an ulp and truncating does.
template <class T, class To>
void ties_away(std::span<const T> x, std::span<To> out, Overflow overflow, const Context& context) {
  map_elements(x, out, context.threads, [overflow](T value) {
    const std::uint32_t bits = to_bits(widen(value));
    const bool is_finite = magnitude_bits(value) < kInfinityBits<T>;
    return round_to_small<To>(bit_cast<float>(bits | (is_finite ? 1U : 0U)), overflow);
  });
}

const Variant<Convert> truncate_registration{
    {.name = "truncate", .threaded = true, .caveat = kTruncateCaveat}, truncate};

const Variant<Convert> no_nan_check_registration{
    {.name = "no_nan_check", .threaded = true, .caveat = kNoNanCheckCaveat}, no_nan_check};

const Variant<Convert> via_f32_registration{{.name = "via_f32",
                                             .threaded = true,
                                             .caveat = kViaF32Caveat,
                                             .caveat_applies = f32_loses_something},
                                            via_f32};

const Variant<ConvertToSmall> via_f16_registration{
    {.name = "via_f16",
     .threaded = true,
     .caveat = "It rounds twice, so a value just beside a tie may go the wrong way."},
    via_f16};

const Variant<ConvertToSmall> ties_away_registration{
    {.name = "ties_away",
     .threaded = true,
     .caveat = "It rounds ties away from zero, and not to even."},
    [](auto... args) { ties_away(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
