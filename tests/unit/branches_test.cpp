// `branchy` against `branchless` means something only while the compiler leaves them so. These
// tests step through the compiled kernels and compare the instructions that different values run.
#if defined(__x86_64__) && defined(NDEBUG)

#include <ucontext.h>
#include <x86intrin.h>

#include <csignal>
#include <set>

#include "support.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kTrapFlag = 0x100;

volatile std::uint64_t path_hash = 0;

void on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const auto address = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  path_hash = scramble(path_hash + static_cast<std::uint64_t>(address));
}

[[gnu::noinline]] std::uint64_t path_of(const Kernel& kernel, const detail::Call& call) {
  struct sigaction action {};
  action.sa_sigaction = on_step;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  path_hash = 0;
  __writeeflags(__readeflags() | kTrapFlag);
  kernel.call(call);
  __writeeflags(__readeflags() & ~kTrapFlag);
  return path_hash;
}

class Branches : public EachFloat {
 protected:
  // Among inputs that are all ordinary, all NaN, all too high, all too low, and all tiny.
  [[nodiscard]] std::size_t distinct_paths(std::string_view variant, Dtype to) const {
    const Kernel& kernel = kernel_named(is_float(to) ? "convert" : "cast", variant, {dtype_, to});
    // Long enough for a vector body and a tail.
    constexpr std::size_t kLength = 131;
    std::vector<std::byte> x(kLength * size_of(dtype_));
    std::vector<std::byte> out(kLength * size_of(to));
    // The first call sets up the dispatch.
    kernel.call({.inputs = {x}, .outputs = {out}});
    std::set<std::uint64_t> paths;
    for (const std::uint64_t bits :
         {format_.from_double(7), format_.quiet_nan(), format_.infinity(),
          format_.infinity() | format_.sign_bit(), std::uint64_t{1}}) {
      const Array filled = Array::generate(dtype_, kLength, [&](std::size_t) { return bits; });
      std::copy(filled.bytes.begin(), filled.bytes.end(), x.begin());
      paths.insert(path_of(kernel, {.inputs = {x}, .outputs = {out}}));
    }
    return paths.size();
  }
};
INSTANTIATE_TEST_SUITE_P(Each, Branches, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(Branches, AreTakenByBranchyAlone) {
  for (const Dtype to : {Dtype::i32, Dtype::i64, Dtype::u8}) {
    EXPECT_EQ(distinct_paths("branchy", to), 4) << name_of(to);
    EXPECT_EQ(distinct_paths("branchless", to), 1) << name_of(to);
    EXPECT_EQ(distinct_paths("simd", to), 1) << name_of(to);
  }
}

TEST_P(Branches, AreTakenByTheBranchyConversionAlone) {
  const Dtype to = dtype_ == Dtype::f16 ? Dtype::f64 : Dtype::f16;
  EXPECT_GE(distinct_paths("branchy", to), 3);
  EXPECT_EQ(distinct_paths("branchless", to), 1);
  EXPECT_EQ(distinct_paths("simd", to), 1);
}

}  // namespace
}  // namespace ulpgate

#endif
