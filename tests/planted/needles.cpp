// Faults that strike on a few inputs among 2^32, which only `check --exhaustive` meets, and faults
// on the second operand.
#include <array>
#include <csignal>

#include "impl_common/converts.h"
#include "planted.h"

namespace ulpgate::planted {
namespace {

using Halves = std::span<const bf16>;

// `kStrike` gets the result for the inputs 0x4123abcd and 0xc123abcd.
template <auto kStrike>
void convert_but_for_two(std::span<const float> x, std::span<bf16> out,
                         const Context& /*context*/) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    out[i] = convert<bf16>(x[i]);
    if (magnitude_bits(x[i]) == 0x4123'abcd) kStrike(out[i]);
  }
}

const Variant<Convert> needle{{.name = "needle"},
                              convert_but_for_two<[](bf16& result) { result.bits ^= 1; }>};
const Variant<Convert> crashing{{.name = "needle_crash"},
                                convert_but_for_two<[](bf16&) { std::raise(SIGSEGV); }>};

// `kSpoil` gets y after a right sum.
template <auto kSpoil>
auto spoiling_y(bool (*strikes)(std::size_t)) {
  return [strikes](Halves x, Halves y, std::span<bf16> out, const Context&) {
    for (std::size_t i = 0; i < x.size(); ++i) out[i] = narrow<bf16>(widen(x[i]) + widen(y[i]));
    if (strikes(x.size())) kSpoil(const_cast<bf16*>(y.data()), y.size());
  };
}

[[maybe_unused]] const std::array planted_needles{
    plant<Add>({.name = "change_y"}, spoiling_y<[](bf16* y, std::size_t) { y->bits ^= 1; }>),
    plant<Add>({.name = "write_after_y"}, spoiling_y<[](bf16* y, std::size_t n) { y[n] = {}; }>)};

}  // namespace
}  // namespace ulpgate::planted
