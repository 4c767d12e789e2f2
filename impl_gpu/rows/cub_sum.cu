// CUB's reductions: a call for each of a few long rows, and otherwise a block for each row.
#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "impl_common/rows.h"
#include "impl_gpu/conversions.cuh"
#include "impl_gpu/cub_call.cuh"
#include "impl_gpu/rows/row_starts.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// `Sum` would add the 16-bit types in 16 bits.
template <class T>
struct ReduceRows {
  Rows rows;
  const NativeOf<T>* x = nullptr;
  NativeOf<T>* out = nullptr;
  cudaStream_t stream = nullptr;

  cudaError_t operator()(void* storage, std::size_t& bytes) const {
    const portable::plus<ComputeOf<T>> plus;
    const ComputeOf<T> zero = 0;
    const auto cols = static_cast<Count>(rows.cols);
    if (rows.count == 1)
      return cub::DeviceReduce::Reduce(storage, bytes, x, out, cols, plus, zero, stream);
    const RowStarts<Count> starts{cols};
    return cub::DeviceSegmentedReduce::Reduce(storage, bytes, x, out, static_cast<int>(rows.count),
                                              starts, starts + 1, plus, zero, stream);
  }
};

// CUDA 12 counts the rows in an int.
constexpr std::size_t kMostReducedRows = std::size_t{1} << 30;
// About what one block reads in the time that a call takes.
constexpr std::size_t kWorthACall = 1 << 16;

template <class T>
void cub_sum(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) {
  const std::size_t at_once = rows.cols / kWorthACall >= rows.count ? 1 : kMostReducedRows;
  for (std::size_t row = 0; row < rows.count; row += at_once) {
    const Rows some{std::min(rows.count - row, at_once), rows.cols};
    run_cub(Scratch(context),
            ReduceRows<T>{some, reinterpret_cast<const NativeOf<T>*>(x.data()) + row * rows.cols,
                          reinterpret_cast<NativeOf<T>*>(out.data()) + row, stream_of(context)});
  }
}

std::size_t cub_sum_bytes(const Shape& shape) {
  const Rows rows = rows_of(shape);
  return with_float_type(shape.types.dtype, [&]<class T>(T /*value*/) {
    return std::max(temporary_bytes(ReduceRows<T>{{1, rows.cols}}),
                    temporary_bytes(ReduceRows<T>{{2, rows.cols}}));
  });
}

const Variant<Sum> sum_by_cub{on_gpu({.name = "cub",
                                      .source = "cub",
                                      .scratch_bytes = cub_sum_bytes,
                                      .caveat = kFewRunningSumsCaveat,
                                      .same_bits = {.on_repeat = true, .on_any_threads = true}}),
                              [](auto... args) { cub_sum(args...); }};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
