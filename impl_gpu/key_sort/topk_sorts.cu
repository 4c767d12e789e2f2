// Top-k as the start of each row's argsort, by CUB's radix sorts. The CUB of CUDA 13.0 has no
// top-k, and its DeviceSegmentedSort waits for the GPU if there are more than a few hundred rows.
#include <algorithm>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "impl_common/rows.h"
#include "impl_gpu/rows/row_starts.cuh"
#include "impl_gpu/sort/keys.cuh"
#include "impl_gpu/sort/radix_calls.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// The segmented sort counts elements in an int, so more rows than this holds take several calls.
Rows sorted_at_once(Rows rows) {
  const std::size_t most = (std::size_t{1} << 30) / std::max<std::size_t>(rows.cols, 1);
  return {std::min(rows.count, std::max<std::size_t>(most, 1)), rows.cols};
}

// The keys of some rows, and each one's place among them all.
template <class Key>
struct KeysOfRows {
  Rows rows;
  Key* keys = nullptr;
  Key* sorted_keys = nullptr;
  std::uint32_t* places = nullptr;
  std::uint32_t* sorted_places = nullptr;
  cudaStream_t stream = nullptr;

  [[nodiscard]] std::size_t size() const { return rows.count * rows.cols; }
  [[nodiscard]] RadixSortPairs<Key> as_one_row() const {
    return {size(), keys, sorted_keys, places, sorted_places, stream};
  }
};

struct RowOfPlace {
  std::uint32_t cols;
  __device__ std::uint32_t operator()(std::uint32_t place) const { return place / cols; }
};

// Sorts all rows as one, and then stably by row. That uses the whole card for any shape.
struct SortTwice {
  template <class Key>
  static const std::uint32_t* sort(KeysOfRows<Key> all, Scratch scratch) {
    const std::size_t n = all.rows.count == 1 ? 0 : all.size();
    const auto rows = scratch.take<std::uint32_t>(n);
    const auto sorted_rows = scratch.take<std::uint32_t>(n);
    run_cub(scratch, all.as_one_row());
    if (n == 0) return all.sorted_places;
    map_elements(all.sorted_places, rows, RowOfPlace{static_cast<std::uint32_t>(all.rows.cols)},
                 all.stream);
    run_cub(scratch, RadixSortPairs<std::uint32_t>{n, rows.data(), sorted_rows.data(),
                                                   all.sorted_places, all.places, all.stream});
    return all.places;
  }

  template <class Key>
  static std::size_t bytes(KeysOfRows<Key> all) {
    const std::size_t n = all.rows.count == 1 ? 0 : all.size();
    return 2 * padded(n * sizeof(std::uint32_t)) +
           std::max(temporary_bytes(all.as_one_row()),
                    temporary_bytes(RadixSortPairs<std::uint32_t>{n}));
  }
};

// A block for each row, unless there is only one.
struct SortSegments {
  template <class Key>
  static auto call(KeysOfRows<Key> all) {
    return [all](void* storage, std::size_t& bytes) {
      if (all.rows.count == 1) return all.as_one_row()(storage, bytes);
      const RowStarts<int> starts{static_cast<int>(all.rows.cols)};
      return cub::DeviceSegmentedRadixSort::SortPairs(
          storage, bytes, all.keys, all.sorted_keys, all.places, all.sorted_places,
          static_cast<int>(all.size()), static_cast<int>(all.rows.count), starts, starts + 1, 0,
          int{8 * sizeof(Key)}, all.stream);
    };
  }

  template <class Key>
  static const std::uint32_t* sort(KeysOfRows<Key> all, const Scratch& scratch) {
    run_cub(scratch, call(all));
    return all.sorted_places;
  }

  template <class Key>
  static std::size_t bytes(KeysOfRows<Key> all) {
    return temporary_bytes(call(all));
  }
};

struct StartOfEachRow {
  const std::uint32_t* places;
  std::size_t cols;
  std::uint32_t k;

  __device__ std::uint32_t operator()(std::size_t i) const {
    const std::uint32_t row = static_cast<std::uint32_t>(i) / k;
    return static_cast<std::uint32_t>(places[row * (cols - k) + i] - row * cols);
  }
};

template <class Sorter, class T>
void topk_by_sorting(std::span<const T> x, std::span<std::uint32_t> out, Rows rows, std::size_t k,
                     Ordering ordering, const Context& context) {
  using Key = BitsOf<T>;
  cudaStream_t stream = stream_of(context);
  for (std::size_t row = 0; row * k < out.size();) {
    const Rows some = sorted_at_once({rows.count - row, rows.cols});
    const std::size_t n = some.count * some.cols;
    Scratch scratch(context);
    const KeysOfRows<Key> all{some,
                              scratch.take<Key>(n).data(),
                              scratch.take<Key>(n).data(),
                              scratch.take<std::uint32_t>(n).data(),
                              scratch.take<std::uint32_t>(n).data(),
                              stream};
    map_elements(bits_of(x) + row * rows.cols, std::span(all.keys, n),
                 Encode<Key>{key_codec<T>(ordering)}, stream);
    tabulate(std::span(all.places, n), OwnIndex{}, stream);
    tabulate(out.subspan(row * k, some.count * k),
             StartOfEachRow{Sorter::sort(all, scratch), rows.cols, static_cast<std::uint32_t>(k)},
             stream);
    row += some.count;
  }
}

template <class Sorter>
Variant<Topk> topk_sorted_by(std::string_view name) {
  const auto bytes = [](const Shape& shape) {
    const Rows some = sorted_at_once(rows_of(shape));
    const std::size_t n = some.count * some.cols;
    return with_float_type(shape.types.dtype, [&]<class T>(T /*value*/) {
      return 2 * (padded(n * sizeof(T)) + padded(n * sizeof(std::uint32_t))) +
             std::max(Sorter::bytes(KeysOfRows<BitsOf<T>>{some}),
                      Sorter::bytes(KeysOfRows<BitsOf<T>>{{1, some.cols}}));
    });
  };
  return {
      in_both_modes(
          {.name = name, .source = "cub", .scratch_bytes = bytes, .same_bits = kAlwaysSameBits}),
      [](auto... args) { topk_by_sorting<Sorter>(args...); }};
}

const std::tuple topk_by_sorts{topk_sorted_by<SortTwice>("by_sort"),
                               topk_sorted_by<SortSegments>("cub")};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
