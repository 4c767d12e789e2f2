// The tuned `quantize`. A team has a pack of a block for each member, and takes several blocks at
// once.
#include "impl_common/block_scales.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/launch.cuh"
#include "impl_gpu/packs.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

struct GreatestMagnitudes {
  portable::array<std::uint32_t, kInFlight> of{};

  __device__ void add(std::size_t block, std::uint32_t magnitude) {
    of[block] = magnitude > of[block] ? magnitude : of[block];
  }
  __device__ void merge(const GreatestMagnitudes& other) {
#pragma unroll
    for (std::size_t k = 0; k < kInFlight; ++k) add(k, other.of[k]);
  }
};

template <class T, class To>
struct QuantizeBlocks {
  static constexpr unsigned kMostThreads = 4 * kWarpThreads;
  static constexpr std::size_t kLanes = kVectorBytes / sizeof(T);
  static constexpr std::size_t kShared = kCodesInAByte<To>;
  using Packs = portable::array<Pack<T>, kInFlight>;

  const T* x;
  std::size_t n;
  Packed<To>* out;
  e8m0* scales;
  ScaleRule rule;

  __device__ void operator()(std::size_t number, const auto& team) const {
    const auto place = [number](std::size_t k, unsigned member) {
      return (number * kInFlight + k) * kScaledBlock + member * kLanes;
    };
    const auto packs = team.hold(
        [&](unsigned member) { return load(place(0, member), place(kInFlight, 0) <= n); });
    const GreatestMagnitudes greatest =
        team.merge([&](unsigned member) { return greatest_in(packs[member]); });
    team.each([&](unsigned member) {
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k) {
        const std::size_t at = place(k, member);
        const e8m0 scale = scale_for<To>(greatest.of[k], rule);
        if (member == 0 && at < n) scales[at / kScaledBlock] = scale;
        store_within(out, (n + kShared - 1) / kShared, at / kShared,
                     codes_of(packs[member][k], scale));
      }
    });
  }

  // Past the end are zeros, which change no scale and are the padding.
  [[nodiscard]] __device__ Packs load(std::size_t first, bool is_whole) const {
    Packs packs{};
    if (is_whole && is_aligned_for<kLanes>(x)) {
#pragma unroll
      for (std::size_t k = 0; k < kInFlight; ++k)
        packs[k] = *reinterpret_cast<const Pack<T>*>(x + first + k * kScaledBlock);
      return packs;
    }
#pragma unroll
    for (std::size_t i = 0; i < kInFlight * kLanes; ++i) {
      const std::size_t at = first + i / kLanes * kScaledBlock + i % kLanes;
      if (at < n) packs[i / kLanes].lanes[i % kLanes] = x[at];
    }
    return packs;
  }

  __device__ static GreatestMagnitudes greatest_in(const Packs& packs) {
    GreatestMagnitudes greatest;
#pragma unroll
    for (std::size_t i = 0; i < kInFlight * kLanes; ++i)
      greatest.add(i / kLanes, magnitude_bits(to_compute(packs[i / kLanes].lanes[i % kLanes])));
    return greatest;
  }

  __device__ static auto codes_of(const Pack<T>& pack, e8m0 scale) {
    Pack<Packed<To>, kLanes / kShared> codes{};
#pragma unroll
    for (std::size_t i = 0; i < kLanes; ++i) {
      const To code = ScaledCode<To>{}(to_compute(pack.lanes[i]), scale);
      codes.lanes[i / kShared].bits |= static_cast<std::uint8_t>(code.bits << (4 * (i % kShared)));
    }
    return codes;
  }
};

template <class T, class Codes>
void quantize(std::span<const T> x, std::span<Codes> out, std::span<e8m0> scales, ScaleRule rule,
              const Context& context) {
  using Body = QuantizeBlocks<T, CodeOf<Codes>>;
  if (x.empty()) return;
  launch_teams({groups_of(kInFlight, scales.size()), kScaledBlock / Body::kLanes},
               Body{x.data(), x.size(), out.data(), scales.data(), rule}, stream_of(context));
}

const Variant<Quantize> quantize_registration{on_gpu({.name = "simd"}),
                                              [](auto... args) { quantize(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
