// What nvcc built, with the real CUB and Thrust, on a runtime that runs no kernel. Their host code
// chooses algorithms and sizes by the card, and that much can be tried without one.
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <array>

#include "core/variant_registry.h"
#include "impl_gpu/device/support.h"
#include "ulpgate/rows.h"
#include "validate/operation.h"

namespace {

// A card of each architecture of the build.
constexpr std::array kArchitectures{ULPGATE_ARCHITECTURES};
int current_card = 0;

struct Enqueued {
  int works = 0;
  int dependent_launches = 0;
} enqueued;

cudaError_t enqueue() {
  ++enqueued.works;
  return cudaSuccess;
}

template <class T>
cudaError_t answer(T* place, T value) {
  *place = value;
  return cudaSuccess;
}

}  // namespace

// The linker takes these in place of the runtime's own. The others fail, allocating and waiting
// among them, since they have no stream or memory to work on.
// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
extern "C" {
cudaError_t __cudaGetKernel() { return cudaSuccess; }
cudaError_t __cudaLaunchKernel() { return enqueue(); }
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t) {
  return enqueue();
}
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**) {
  ++enqueued.dependent_launches;
  return enqueue();
}
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t) { return enqueue(); }
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t) {
  return enqueue();
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { return answer(device, current_card); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, int{kArchitectures.size()}); }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void*) {
  *attr = {};
  return answer(&attr->ptxVersion, kArchitectures.at(static_cast<std::size_t>(current_card)));
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void*, int,
                                                                   size_t, unsigned) {
  return answer(numBlocks, 8);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int) {
  switch (attr) {
    case cudaDevAttrMultiProcessorCount: return answer(value, 132);
    case cudaDevAttrMaxGridDimX: return answer(value, 0x7fff'ffff);
    case cudaDevAttrMaxSharedMemoryPerBlock: return answer(value, 48 * 1024);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return answer(value, 99 * 1024);
    default: return cudaErrorInvalidValue;
  }
}
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)

namespace ulpgate {
namespace {

// With just the scratch that it asks for. No address is followed.
Enqueued call(const Kernel& kernel, const Problem& problem) {
  alignas(256) static std::byte nowhere;
  const Operation& operation = operation_named(problem.op);
  enqueued = {};
  detail::Call call{.context = {{&nowhere, kernel.scratch_bytes(problem, 1)}}};
  std::ranges::transform(operation.inputs_of(problem), call.inputs.begin(),
                         [](const Extent& input) { return std::span(&nowhere, input.bytes()); });
  std::ranges::transform(operation.outputs_of(problem), call.outputs.begin(),
                         [](const Extent& output) { return std::span(&nowhere, output.bytes()); });
  std::ranges::copy(operation.arguments(problem), call.parameters.begin());
  EXPECT_EQ(enqueued.works, 0) << "sizing the scratch started work";
  kernel.call(call);
  return enqueued;
}

// Of rows, as many as hold `n` elements.
std::vector<Problem> problems_of(const Kernel& kernel, std::uint64_t n, std::uint64_t cols) {
  const Operation& operation = operation_named(kernel.op);
  std::vector<std::vector<Setting>> all(1);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.role == Role::bound || !parameter.applies_to(kernel.types)) continue;
    std::vector<double> values = parameter.values_in(kernel.types);
    const auto length = static_cast<double>(cols);
    if (parameter.name == kCols) values = {length};
    if (parameter.name == "k") values = {std::min(50.0, length), length};
    all = crossed(all, parameter.set_to_each(values));
  }
  std::vector<Problem> problems;
  for (const std::vector<Setting>& settings : all) {
    Problem problem{kernel.op, kernel.types, settings, operation.families.front(), n};
    if (cols != n && !problem.has_rows()) continue;
    if (cols != n) problem.n = (n + cols - 1) / cols * cols;
    const bool needs_an_element =
        problem.has_rows() ? kernel.op != Sum::name : bytes_of(operation.outputs_of(problem)) > 0;
    if ((n > 0 || !needs_an_element) && kernel.solves(problem)) problems.push_back(problem);
  }
  return problems;
}

void for_each_call(std::uint64_t n, std::uint64_t cols,
                   const std::function<void(Enqueued)>& expect) {
  ASSERT_FALSE(all_kernels().empty());
  for (current_card = 0; current_card < std::ssize(kArchitectures); ++current_card) {
    for (const Kernel& kernel : all_kernels()) {
      for (const Problem& problem : problems_of(kernel, n, cols)) {
        SCOPED_TRACE(kernel.key + " on card " + std::to_string(current_card) + ": " +
                     name_of(problem));
        EXPECT_NO_THROW(expect(call(kernel, problem)));
      }
    }
  }
}

TEST(DryRun, EveryKernelStartsWorkWithinItsScratchAndNeverWaits) {
  for (const std::uint64_t n : {1U, 4097U, 100'003U, 1U << 18, 1U << 28, (1U << 31) + 3}) {
    for (const std::uint64_t cols : {n, std::uint64_t{8}, std::uint64_t{50'257}})
      for_each_call(n, cols, [](Enqueued seen) { EXPECT_GT(seen.works, 0); });
  }
}

// Nearly all of the corpus is such inputs.
TEST(DryRun, AShortInputTakesFewLaunches) {
  for (const std::uint64_t n : {0U, 130U})
    for_each_call(n, n, [](Enqueued seen) { EXPECT_LE(seen.works, 6); });
}

TEST(DryRun, MergeSortIsNotLaunchedToRace) {
  if (gpu::built_cccl_version() >= 300'003) GTEST_SKIP() << "this CCCL has no such race";
  for_each_call(1 << 20, 1 << 20, [](Enqueued seen) { EXPECT_EQ(seen.dependent_launches, 0); });
}

}  // namespace
}  // namespace ulpgate
