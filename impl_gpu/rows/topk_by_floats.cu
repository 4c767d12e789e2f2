// Top-k by a threshold, comparing floats.
#include "impl_common/sort_keys.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/rows/first_k.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class T>
struct ScoreByFloats {
  using Score = ComputeOf<T>;
  using Bits = BitsOf<Score>;

  static constexpr Score kWorst = std::numeric_limits<Score>::infinity();

  Direction direction;

  // A NaN beats nothing, as in any comparison of floats.
  [[nodiscard]] __device__ Score score(T value) const {
    const Score x = to_compute(value);
    if (portable::isnan(x)) return kWorst;
    return direction == Direction::desc ? -x : x;
  }

  __device__ static KeyCodec<Bits> codec() {
    return {kInfinityBits<Score>, {Order::total, Direction::asc}};
  }
  __device__ static Bits key_of(Score x) { return codec().encode(to_bits(x)); }
  __device__ static Score score_of(Bits key) { return bit_cast<Score>(codec().decode(key)); }
};

const Variant<Topk> topk_by_floats{
    on_gpu({.name = "float_compare",
            .scratch_bytes = first_k_bytes,
            .caveat = kTopkByFloatsCaveat,
            .same_bits = kAlwaysSameBits}),
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                Ordering ordering, const Context& context) {
      first_k(ScoreByFloats<T>{ordering.direction}, x.data(), out, rows, k, context);
    }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
