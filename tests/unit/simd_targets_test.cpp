#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "validate/gate/corpus.h"

namespace ulpgate {
namespace {

TEST(SimdCast, ConformsOnEveryHighwayTarget) {
  const auto device = open_device({});
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.options.name != "simd" || kernel.options.device != DeviceKind::cpu) continue;
    const Corpus corpus({.op = kernel.op, .types = kernel.types});
    for (const std::int64_t target : targets) {
      hwy::SetSupportedTargetsForTest(target);
      Gate gate(*device);
      EXPECT_EQ(device->describe().isa, hwy::TargetName(target));
      const auto failure = corpus.try_kernel(gate, kernel, {Ftz::on, 1});
      EXPECT_FALSE(failure) << hwy::TargetName(target) << ": " << failure->failed.detail;
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace ulpgate
