#pragma once

#include "impl_common/sort_keys.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {

// The whole `radix` argsort, with the scratch memory of argsort_bytes<RadixSort>.
template <class Bits>
void radix_argsort(std::span<const Bits> x, std::span<std::uint32_t> out, KeyCodec<Bits> codec,
                   const Context& context);

}  // namespace ulpgate::cpu
