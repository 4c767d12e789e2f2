// Top-k by a threshold on keys.
#include "impl_gpu/rows/first_k.cuh"
#include "impl_gpu/sort/keys.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

template <class Bits>
struct KeyScores {
  // A GPU has no 16-bit integer arithmetic.
  using Score = std::common_type_t<Bits, std::uint32_t>;
  static constexpr Score kWorst = ~Score{0};

  KeyCodec<Bits> codec;

  [[nodiscard]] __device__ Score score(Bits bits) const { return codec.encode(bits); }
  __device__ static Score key_of(Score key) { return key; }
  __device__ static Score score_of(Score key) { return key; }
};

const Variant<Topk> topk_by_threshold{
    in_both_modes(
        {.name = "threshold", .scratch_bytes = first_k_bytes, .same_bits = kAlwaysSameBits}),
    []<class T>(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                Ordering ordering, const Context& context) {
      first_k(KeyScores<BitsOf<T>>{key_codec<T>(ordering)}, bits_of(x), out, rows, k, context);
    }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
