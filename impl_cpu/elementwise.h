// The loops around a per-element formula: one chunk per thread, vectorised by the compiler.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {

// out[i] = formula(x[i]). The two may be the same span.
template <class From, class To, class Formula>
void map_elements(std::span<From> x, std::span<To> out, int threads, Formula formula) {
  const auto loop = [formula](std::span<From> from, std::span<To> to) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = formula(from[i]);
  };
  for_each_chunk(out.size(), threads,
                 [&](Chunk chunk) { run_on_best_isa(loop, chunk.of(x), chunk.of(out)); });
}

// out[i] = formula(i), where i is of some signed type.
template <class T, class Formula>
void tabulate(std::span<T> out, int threads, Formula formula) {
  const auto loop = [formula, out]<class Index>(Index begin, Index end) {
    for (Index i = begin; i < end; ++i) out[static_cast<std::size_t>(i)] = formula(i);
  };
  for_each_chunk(out.size(), threads, [&](Chunk chunk) {
    // Before AVX-512, only 32-bit integers convert to floats in vectors.
    constexpr std::size_t kLastNarrow = std::numeric_limits<std::int32_t>::max();
    run_on_best_isa(loop, static_cast<std::int32_t>(std::min(chunk.begin, kLastNarrow)),
                    static_cast<std::int32_t>(std::min(chunk.end, kLastNarrow)));
    if (chunk.end <= kLastNarrow) return;
    run_on_best_isa(loop, static_cast<std::int64_t>(std::max(chunk.begin, kLastNarrow)),
                    static_cast<std::int64_t>(chunk.end));
  });
}

}  // namespace ulpgate::cpu
