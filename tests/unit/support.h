#pragma once

#include <gtest/gtest.h>

#include <array>

#include "core/names.h"
#include "core/variant_registry.h"
#include "validate/edges.h"
#include "validate/numbers/random.h"
#include "validate/numbers/rank.h"
#include "validate/operation.h"
#include "validate/ops/orders.h"

namespace ulpgate {

inline constexpr std::array kFloatTypes{Dtype::f16, Dtype::bf16, Dtype::f32, Dtype::f64};

// A fixture for tests that hold for each float type.
class EachFloat : public testing::TestWithParam<Dtype> {
 protected:
  // Random patterns, with a special value now and then.
  std::uint64_t any_bits() {
    return random_.below(8) == 0 ? random_.pick(specials_) : random_.bits() & format_.all_bits();
  }

  Dtype dtype_ = GetParam();
  FloatFormat format_ = format_of(dtype_);
  std::vector<std::uint64_t> specials_ = special_values(format_);
  Random random_{7};
};

inline std::string dtype_label(const testing::TestParamInfo<Dtype>& info) {
  return name_of(info.param);
}

// Of an operation with one output. It keeps views of `inputs`.
inline std::unique_ptr<Judge> judge_for(const Problem& problem, const Views& inputs) {
  const Operation& operation = operation_named(problem.op);
  Operands operands;
  for (const Buffer& input : operation.inputs) {
    operands.push_back({input.name, inputs.at(operands.size())});
  }
  return std::move(operation.make_judges(problem, operands).front());
}

inline std::unique_ptr<Judge> judge_for(const Instance& instance) {
  return judge_for(instance.problem, views_of(instance.inputs));
}

inline Problem ordered_problem(const std::string& op, Dtype dtype, Order order, std::size_t n) {
  return {op, {dtype}, operation_named(op).settings({number_of(order)}), "", n};
}

// How many elements tie with the one at `at`.
inline std::size_t run_in(ArrayView x, std::size_t at, Order order) {
  const FloatFormat format = format_of(x.dtype());
  std::size_t count = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    count +=
        static_cast<std::size_t>(rank_of(format, x[i], {order}) == rank_of(format, x[at], {order}));
  }
  return count;
}

inline const Kernel& kernel_named(std::string_view op, std::string_view name, Types types) {
  for (const Kernel& kernel : all_kernels()) {
    if (kernel.op == op && kernel.options.name == name && kernel.types == types &&
        kernel.options.device == DeviceKind::cpu) {
      return kernel;
    }
  }
  throw std::out_of_range("no such kernel");
}

}  // namespace ulpgate
