// The build sets ULPGATE_EIGEN_ISA, and renames Eigen's namespace in each copy so that the linker
// cannot mix them.
#include "impl_cpu/eigen/loops.h"

#include <Eigen/Core>
#include <complex>
#include <unsupported/Eigen/CXX11/Tensor>

#include "impl_common/converts.h"
#include "ulpgate/functions.h"

namespace ulpgate::cpu {
namespace {

template <class T>
using ScalarOf =
    std::conditional_t<Float16<T>,
                       std::conditional_t<std::is_same_v<T, f16>, Eigen::half, Eigen::bfloat16>,
                       std::conditional_t<Complex<T>, std::complex<RealOf<T>>, T>>;

template <class T>
using Column = Eigen::Array<ScalarOf<T>, Eigen::Dynamic, 1>;
template <class T>
using Input = Eigen::Map<const Column<T>>;
template <class T>
using Output = Eigen::Map<Column<T>>;

template <class T>
Output<T> as_output(void* start, std::size_t n) {
  return {static_cast<ScalarOf<T>*>(start), static_cast<Eigen::Index>(n)};
}

template <class T>
Input<T> as_input(const void* start, std::size_t n) {
  return {static_cast<const ScalarOf<T>*>(start), static_cast<Eigen::Index>(n)};
}

// Before version 5, only a tensor's cast uses Eigen's vector conversions. It is TensorFlow's too.
template <class From, class To>
void cast_as_tensors(const From* from, To* to, Eigen::Index n) {
  Eigen::TensorMap<Eigen::Tensor<To, 1>>(to, n) =
      Eigen::TensorMap<const Eigen::Tensor<From, 1>>(from, n).template cast<To>();
}

template <class T, class To>
void evaluate(Cast /*op*/, const Input<T>& x, const Input<T>& /*y*/, Output<To> out) {
  out = x.template cast<ScalarOf<To>>();
}

template <class T, class To>
void evaluate(Convert /*op*/, const Input<T>& x, const Input<T>& /*y*/, Output<To> out) {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<To, float>) {
    cast_as_tensors(x.data(), out.data(), x.size());
  } else if constexpr (Complex<To>) {
    out = x.template cast<RealOf<To>>().template cast<ScalarOf<To>>();
  } else {
    out = x.real().template cast<ScalarOf<To>>();
  }
}

template <class T, class To>
void evaluate(Add /*op*/, const Input<T>& x, const Input<T>& y, Output<To> out) {
  out = x + y;
}
template <class T, class To>
void evaluate(Sub /*op*/, const Input<T>& x, const Input<T>& y, Output<To> out) {
  out = x - y;
}
template <class T, class To>
void evaluate(Mul /*op*/, const Input<T>& x, const Input<T>& y, Output<To> out) {
  out = x * y;
}
template <class T, class To>
void evaluate(Div /*op*/, const Input<T>& x, const Input<T>& y, Output<To> out) {
  out = x / y;
}
template <class T, class To>
void evaluate(Neg /*op*/, const Input<T>& x, const Input<T>& /*y*/, Output<To> out) {
  out = -x;
}

constexpr Eigen::Index kBlock = 1024;
using Block = Eigen::Array<float, Eigen::Dynamic, 1, Eigen::ColMajor, kBlock>;

// 16 bits go through f32, a cached block at a time: Eigen's own would round after each step.
template <class T, class To, std::derived_from<detail::Function> Op>
void evaluate(Op /*op*/, const Input<T>& x, const Input<T>& /*y*/, Output<To> out) {
  const auto of = [](const auto& operand) {
    if constexpr (std::is_same_v<Op, Exp>) return operand.exp();
    if constexpr (std::is_same_v<Op, Log>) return operand.log();
    if constexpr (std::is_same_v<Op, Tanh>) return operand.tanh();
    if constexpr (std::is_same_v<Op, Sigmoid>) return operand.logistic();
  };
  if constexpr (Float16<T>) {
    for (Eigen::Index begin = 0; begin < x.size(); begin += kBlock) {
      Block block(std::min(kBlock, x.size() - begin));
      cast_as_tensors(x.data() + begin, block.data(), block.size());
      block = of(block);
      cast_as_tensors(block.data(), out.data() + begin, block.size());
    }
  } else {
    out = of(x);
  }
}

// Eigen has none, so this is the usual formula in f32, a cached block at a time. It has no
// `select`, which would keep it from being vectorised.
template <class T, class To>
void evaluate(Logaddexp /*op*/, const Input<T>& x, const Input<T>& y, Output<To> out) {
  using Greater = Eigen::internal::scalar_max_op<float, float, Eigen::PropagateNaN>;
  using LesserNumber = Eigen::internal::scalar_min_op<float, float, Eigen::PropagateNumbers>;
  for (Eigen::Index begin = 0; begin < x.size(); begin += kBlock) {
    const Eigen::Index n = std::min(kBlock, x.size() - begin);
    Block left(n);
    Block right(n);
    cast_as_tensors(x.data() + begin, left.data(), n);
    cast_as_tensors(y.data() + begin, right.data(), n);
    // Beyond a gap of 80 there is nothing to add, and Eigen's exp does not reach zero.
    const Block gap = (left - right).abs().binaryExpr(Block::Constant(n, 80), LesserNumber{});
    left = left.binaryExpr(right, Greater{}) + (-gap).exp().log1p() * (80 - gap).min(1);
    cast_as_tensors(left.data(), out.data() + begin, n);
  }
}

}  // namespace

// In the compute type, as the contract allows: in 16 bits, the index itself would be rounded.
template <Isa kIsa, class T>
void eigen_linspaced(std::span<T> out, Progression progression, Chunk chunk) {
  if (out.empty()) return;
  using Compute = ComputeOf<T>;
  const double last = progression.start + static_cast<double>(out.size() - 1) * progression.step;
  const auto all = Column<Compute>::LinSpaced(
      std::ssize(out), static_cast<Compute>(progression.start), static_cast<Compute>(last));
  const std::span<T> part = chunk.of(out);
  as_output<T>(part.data(), part.size()) =
      all.segment(static_cast<Eigen::Index>(chunk.begin), std::ssize(part))
          .template cast<ScalarOf<T>>();
}

template <Isa kIsa, class Op>
void eigen_elementwise(const Part& part) {
  with_form<Op>(part.types, [&]<class T, class To>() {
    evaluate<T, To>(Op{}, as_input<T>(part.x, part.n), as_input<T>(part.y, part.n),
                    as_output<To>(part.out, part.n));
  });
}

template <Isa kIsa, class T>
ComputeOf<T> eigen_sum(std::span<const T> x) {
  return as_input<T>(x.data(), x.size()).template cast<ComputeOf<T>>().sum();
}

constexpr Isa kThisIsa = Isa::ULPGATE_EIGEN_ISA;
template float eigen_sum<kThisIsa>(std::span<const f16>);
template float eigen_sum<kThisIsa>(std::span<const bf16>);
template float eigen_sum<kThisIsa>(std::span<const float>);
template double eigen_sum<kThisIsa>(std::span<const double>);
template void eigen_linspaced<kThisIsa>(std::span<f16>, Progression, Chunk);
template void eigen_linspaced<kThisIsa>(std::span<bf16>, Progression, Chunk);
template void eigen_linspaced<kThisIsa>(std::span<float>, Progression, Chunk);
template void eigen_linspaced<kThisIsa>(std::span<double>, Progression, Chunk);
template void eigen_elementwise<kThisIsa, Cast>(const Part&);
template void eigen_elementwise<kThisIsa, Convert>(const Part&);
template void eigen_elementwise<kThisIsa, Add>(const Part&);
template void eigen_elementwise<kThisIsa, Sub>(const Part&);
template void eigen_elementwise<kThisIsa, Mul>(const Part&);
template void eigen_elementwise<kThisIsa, Div>(const Part&);
template void eigen_elementwise<kThisIsa, Neg>(const Part&);
template void eigen_elementwise<kThisIsa, Logaddexp>(const Part&);
template void eigen_elementwise<kThisIsa, Exp>(const Part&);
template void eigen_elementwise<kThisIsa, Log>(const Part&);
template void eigen_elementwise<kThisIsa, Tanh>(const Part&);
template void eigen_elementwise<kThisIsa, Sigmoid>(const Part&);

}  // namespace ulpgate::cpu
