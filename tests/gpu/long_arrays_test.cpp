// Index arithmetic past 2^31 and 2^32, on address space that is reserved but hardly touched.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include "impl_gpu/elementwise.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

TEST(GpuIndices, ReachPast32Bits) {
  const auto high_and_low = [](std::size_t i) {
    return static_cast<std::uint32_t>(i >> 28 << 24 | i % 4096);
  };
  using Item = Pack<std::uint32_t, 4>;
  using Body = Map<Indices, std::uint32_t, decltype(high_and_low)>;
  constexpr std::size_t kPacks = (std::size_t{1} << 32) + Body::kTile + 5;
  constexpr std::size_t kBytes = (kPacks + 1) * sizeof(Item);
  void* space = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (space == MAP_FAILED) GTEST_SKIP() << "64 GiB of address space cannot be reserved";

  auto* out = static_cast<std::uint32_t*>(space);
  const Body body{{}, out, kPacks, 4 * kPacks + 3, high_and_low};
  for (const std::size_t pack :
       {std::size_t{1} << 29, std::size_t{1} << 31, std::size_t{1} << 32, kPacks - 5}) {
    for (unsigned thread = 0; thread < kBlockThreads; ++thread) body({pack / Body::kTile, thread});
    for (std::size_t i = 4 * pack; i < 4 * std::min(pack + Body::kTile, kPacks); ++i) {
      ASSERT_EQ(out[i], high_and_low(i)) << i;
    }
  }
  EXPECT_EQ(out[4 * kPacks], 0);
  for (unsigned thread = 0; thread < kBlockThreads; ++thread)
    body({groups_of(Body::kTile, kPacks), thread});
  EXPECT_EQ(out[4 * kPacks + 2], high_and_low(4 * kPacks + 2));
  EXPECT_EQ(out[4 * kPacks + 3], 0);
  munmap(space, kBytes);
}

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
