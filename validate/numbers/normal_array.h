// Arrays of normal values, made quickly, since every timed call needs a new one.
#pragma once

#include <array>

#include "validate/numbers/array.h"

namespace ulpgate {

// As Array::draw, with each element finish(draw(random).value()).
template <class Draw, class Finish>
Array draw_normals(Dtype dtype, std::size_t n, std::uint64_t seed, Draw draw, Finish finish) {
  Array array = Array::zeros(dtype, n);
  for_each_block(n, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t kAtOnce = 512;
    Random random(scramble(seed) + begin);
    std::array<PendingNormal, kAtOnce> pending{};
    std::array<double, kAtOnce> values{};
    for (std::size_t first = begin; first < end; first += kAtOnce) {
      const std::size_t count = std::min(kAtOnce, end - first);
      for (std::size_t i = 0; i < count; ++i) pending[i] = draw(random);
      for (std::size_t i = 0; i < count; ++i) values[i] = pending[i].value();
      array.fill(first, first + count,
                 [&values, first, finish](std::size_t i) { return finish(values[i - first]); });
    }
  });
  return array;
}

template <class Finish>
Array draw_normals(Dtype dtype, std::size_t n, std::uint64_t seed, Finish finish) {
  return draw_normals(
      dtype, n, seed, [](Random& random) { return random.pending_normal(); }, finish);
}

}  // namespace ulpgate
