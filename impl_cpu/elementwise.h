// The loops around a per-element formula: one chunk per thread, vectorised by the compiler.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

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

// out[i] = formula(x[i], y[i]).
template <class From, class To, class Formula>
void map_pairs(std::span<const From> x, std::span<const From> y, std::span<To> out, int threads,
               Formula formula) {
  const auto loop = [formula](std::span<const From> left, std::span<const From> right,
                              std::span<To> to) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = formula(left[i], right[i]);
  };
  for_each_chunk(out.size(), threads, [&](Chunk chunk) {
    run_on_best_isa(loop, chunk.of(x), chunk.of(y), chunk.of(out));
  });
}

// out[i] = formula(i), where i is of some signed type.
template <class T, class Formula>
void tabulate(std::span<T> out, int threads, Formula formula) {
  const auto loop = [formula, out, stream = outgrows_cache(out.size_bytes())]<class Index>(
                        Index begin, Index end) {
    const auto part =
        out.subspan(static_cast<std::size_t>(begin), static_cast<std::size_t>(end - begin));
    write_stretches(part, stream, [&](std::size_t offset, std::span<T> to) {
      const Index first = begin + static_cast<Index>(offset);
      const auto count = static_cast<Index>(to.size());
#pragma GCC unroll 4
      for (Index i = 0; i < count; ++i) to.data()[i] = formula(first + i);
    });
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
