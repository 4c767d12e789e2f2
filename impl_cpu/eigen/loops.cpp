// The build sets ULPGATE_EIGEN_ISA, and renames Eigen's namespace in each copy so that the linker
// cannot mix them.
#include "impl_cpu/eigen/loops.h"

#include <Eigen/Core>

#include "impl_common/float_bits.h"

namespace ulpgate::cpu {
namespace {

template <class T>
using ScalarOf =
    std::conditional_t<std::is_same_v<T, f16>, Eigen::half,
                       std::conditional_t<std::is_same_v<T, bf16>, Eigen::bfloat16, T>>;

template <class T>
using Column = Eigen::Array<ScalarOf<T>, Eigen::Dynamic, 1>;

template <class T>
Eigen::Map<Column<T>> as_column(std::span<T> values) {
  return {reinterpret_cast<ScalarOf<T>*>(values.data()), std::ssize(values)};
}

template <class T, class To>
void eigen_cast(std::span<const T> x, std::span<To> out) {
  const Eigen::Map<const Column<T>> from(reinterpret_cast<const ScalarOf<T>*>(x.data()),
                                         std::ssize(x));
  as_column(out) = from.template cast<To>();
}

}  // namespace

// In the compute type, as the contract allows: in 16 bits, the index itself would be rounded.
template <Isa kIsa, class T>
void EigenLoops<kIsa, T>::linspaced(std::span<T> out, Progression progression, Chunk chunk) {
  if (out.empty()) return;
  using Compute = ComputeOf<T>;
  const double last = progression.start + static_cast<double>(out.size() - 1) * progression.step;
  const auto all = Column<Compute>::LinSpaced(
      std::ssize(out), static_cast<Compute>(progression.start), static_cast<Compute>(last));
  const std::span<T> part = chunk.of(out);
  as_column(part) = all.segment(static_cast<Eigen::Index>(chunk.begin), std::ssize(part))
                        .template cast<ScalarOf<T>>();
}

template <Isa kIsa, class T>
void EigenLoops<kIsa, T>::cast(std::span<const T> x, std::span<std::int32_t> out) {
  eigen_cast(x, out);
}

template <Isa kIsa, class T>
void EigenLoops<kIsa, T>::cast(std::span<const T> x, std::span<std::int64_t> out) {
  eigen_cast(x, out);
}

template <Isa kIsa, class T>
void EigenLoops<kIsa, T>::cast(std::span<const T> x, std::span<std::uint8_t> out) {
  eigen_cast(x, out);
}

template struct EigenLoops<Isa::ULPGATE_EIGEN_ISA, f16>;
template struct EigenLoops<Isa::ULPGATE_EIGEN_ISA, bf16>;
template struct EigenLoops<Isa::ULPGATE_EIGEN_ISA, float>;
template struct EigenLoops<Isa::ULPGATE_EIGEN_ISA, double>;

}  // namespace ulpgate::cpu
