// The vector loops that the variants for rows are made of. They compute in f32 for the 16-bit
// types, and only those that add take an empty segment.
#pragma once

#include <span>

#include "impl_common/rows.h"

namespace ulpgate::cpu {

using Total = Compensated<double>;

struct Moments {
  double count = 0;
  double mean = 0;
  // Of the distances from the mean.
  double squares = 0;

  // Chan's form of Welford's update.
  void merge(const Moments& other) {
    const double share = other.count / (count + other.count);
    const double gap = other.mean - mean;
    mean += gap * share;
    squares += other.squares + gap * share * gap * count;
    count += other.count;
  }
};

struct RawMoments {
  Total sum;
  Total squares;

  void merge(const RawMoments& other) {
    sum.merge(other.sum);
    squares.merge(other.squares);
  }
};

template <class T>
struct RowLoops {
  using Float = ComputeOf<T>;
  using In = std::span<const T>;

  // NaN if there is one.
  Float (*greatest)(In x) = nullptr;
  Total (*add)(In x) = nullptr;
  Total (*add_compensated)(In x) = nullptr;
  // Of exp(x - shift). The second also leaves each term in `kept`, and is null for 16 bits.
  Total (*add_weights)(In x, Float shift) = nullptr;
  Total (*keep_weights)(In x, Float shift, T* kept) = nullptr;
  // Of (x - shift)^2.
  Total (*add_squares)(In x, Float shift) = nullptr;
  // Of x^2, rounded to T. It is null but for 16 bits.
  Total (*add_narrow_squares)(In x) = nullptr;
  RawMoments (*raw_moments)(In x) = nullptr;
  Moments (*welford)(In x) = nullptr;

  // (x - shift - offset) * scale. `out` may be `x`.
  void (*write_scaled)(In x, T* out, Float shift, Float offset, Float scale) = nullptr;
  // exp(x - shift) * scale
  void (*write_weights)(In x, T* out, Float shift, Float scale) = nullptr;
};

// For the instruction set in use, a RowLoops of that type.
const void* row_loops_of(Dtype dtype);

template <class T>
const RowLoops<T>& row_loops() {
  return *static_cast<const RowLoops<T>*>(row_loops_of(dtype_of<T>()));
}

}  // namespace ulpgate::cpu
