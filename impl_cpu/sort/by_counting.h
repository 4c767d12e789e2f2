// The sort of 16-bit floats that moves no key: it counts each pattern, and writes that many.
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

}  // namespace ulpgate::cpu
