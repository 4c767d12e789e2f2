// Sorts that move no key: they count each distinct value, and write that many in order.
// Bits is uint16_t, uint32_t or uint64_t.
#pragma once

#include <span>

#include "impl_common/sort_keys.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// Shorter inputs do not repay the clearing and reading of the counters.
inline constexpr std::size_t kShortestCounted = std::size_t{1} << 14;

std::size_t counting_bytes(const Shape& shape);

void count_every_value(std::span<const std::uint16_t> x, std::span<std::uint16_t> out,
                       KeyCodec<std::uint16_t> codec, const Context& context);

// Returns false, with `out` untouched, as soon as it has met more than a few distinct values.
template <class Bits>
bool count_few_values(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
                      const Context& context);

}  // namespace ulpgate::cpu
