// `quantize` written out, block by block.
#include "impl_common/block_scales.h"
#include "impl_cpu/branches.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

// The shortcut: a float division, by a scale that may itself be subnormal.
template <class To>
struct DividedCode {
  template <class T>
  To operator()(T x, e8m0 scale) const {
    return round_to_small<To>(widen(x) / widen_small(scale), Overflow::saturate);
  }
};

template <class To>
using BranchyCode = ScaledCode<To, ByBranches>;
template <class To>
using BranchlessCode = ScaledCode<To, ByMasks>;

template <template <class> class Encode>
struct InBlocks {
  template <class T, class Codes>
  void operator()(std::span<const T> x, std::span<Codes> out, std::span<e8m0> scales,
                  ScaleRule rule, const Context& context) const {
    using To = CodeOf<Codes>;
    const auto loop = [=](Chunk chunk) {
      for (std::size_t i = chunk.begin; i < chunk.end; i += kScaledBlock) {
        scales[i / kScaledBlock] =
            quantize_block<To>(&x[i], std::min(kScaledBlock, chunk.end - i),
                               &out[i / kCodesInAByte<To>], rule, Encode<To>{});
      }
    };
    for_each_chunk(x.size(), context.threads, [&](Chunk chunk) { run_on_best_isa(loop, chunk); });
  }
};

const Variant<Quantize> branchy{{.name = "branchy", .threaded = true}, InBlocks<BranchyCode>{}};
const Variant<Quantize> branchless{{.name = "branchless", .threaded = true},
                                   InBlocks<BranchlessCode>{}};

const Variant<Quantize> divide{
    {.name = "divide",
     .threaded = true,
     .caveat =
         "With FTZ on, subnormals and the least scale are zeros, so a block of zeros is 0 / 0.",
     .caveat_ftz = Ftz::on},
    InBlocks<DividedCode>{}};

}  // namespace
}  // namespace ulpgate::cpu
