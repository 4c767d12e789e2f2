// The inputs that the corpus makes at the length of a timed case.
#include <set>

#include "support.h"
#include "validate/gate/gate.h"

namespace ulpgate::timed_lengths {
namespace {

Problem timed_problem(const Operation& operation, Types types, std::uint64_t n,
                      std::size_t choice = 0) {
  Problem problem{
      .op = operation.name, .types = types, .input = operation.families.front(), .n = n};
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.is_of_each_input() || !parameter.applies_to(types)) continue;
    const std::vector<double> values = parameter.values_in(types);
    problem.settings.push_back(parameter.set_to(values[choice % values.size()]));
  }
  if (operation.parameter(kCols) != nullptr && n > 0) operation.settle(problem);
  return problem;
}

std::vector<Instance> made_at(const Problem& problem) {
  std::vector<Instance> made;
  for (const Recipe& recipe : operation_named(problem.op).corpus_at(problem))
    made.push_back(recipe());
  return made;
}

TEST(TimedLengths, HaveInputsOfThatLengthThatRightKernelsPass) {
  const std::unique_ptr<Device> device = open_device({DeviceKind::cpu});
  for (const Operation* operation : all_operations()) {
    for (const Types types : operation->types) {
      for (const std::uint64_t n : {0, 1, 2, 41, 3001}) {
        const Problem problem = timed_problem(*operation, types, n, n % 2);
        const bool has_rows = operation->parameter(kCols) != nullptr;
        if (has_rows ? n == 0 : operation->outputs_of(problem).front().length > n) continue;
        const std::vector<Instance> made = made_at(problem);
        ASSERT_TRUE(!made.empty() && made.size() <= (has_rows                 ? 6
                                                     : operation->elementwise ? 1
                                                                              : 3));
        for (const Instance& instance : made) {
          ASSERT_EQ(instance.problem.n, n) << name_of(problem);
          ASSERT_TRUE(instance.inputs.empty() || instance.problem.settings == problem.settings);
          for (const Array& x : instance.inputs) ASSERT_EQ(x.size(), n);
          const Task task(*operation, instance);
          Gate gate(*device);
          gate.load(task);
          for (const Kernel& kernel : all_kernels()) {
            if (!kernel.solves(problem) || !kernel.runs_in(Ftz::off) ||
                !kernel.options.caveat.empty() || kernel.is_looser_than(problem) ||
                !kernel.is_supported() || kernel.options.device != DeviceKind::cpu)
              continue;
            gate.select(kernel, {});
            EXPECT_FALSE(gate.attempt().failed) << kernel.options.name << " " << name_of(problem);
          }
        }
      }
    }
  }
}

TEST(TimedLengths, GiveARangeBoundsOfItsOwnAtAnyLength) {
  for (const std::uint64_t n :
       {std::uint64_t{1} << 28, (std::uint64_t{1} << 32) + 1, kMaxElements}) {
    const Instance made = made_at(timed_problem(operation_named("range"), {Dtype::f16}, n)).at(0);
    EXPECT_EQ(made.problem.n, n);
    EXPECT_EQ(made.problem.bounds().size(), 3);
  }
}

class AtATimedLength : public EachFloat {};
INSTANTIATE_TEST_SUITE_P(Each, AtATimedLength, testing::ValuesIn(kFloatTypes), dtype_label);

TEST_P(AtATimedLength, EverySpecialValueIsAtBothEndsAndEverySeam) {
  constexpr std::size_t kLength = 40'000;
  for (const std::string op : {"sort", "cast", "convert", "neg", "div", "lt"}) {
    const Operation& operation = operation_named(op);
    Problem problem = timed_problem(
        operation, *std::ranges::find(operation.types, dtype_, &Types::dtype), kLength);
    const Instance made = made_at(problem).front();
    for (const Array& array : made.inputs) {
      for (const std::size_t begin :
           {std::size_t{0}, kLength / 2 - 80, kLength / 2, kLength / 3, kLength - 80}) {
        std::set<std::uint64_t> values;
        for (std::size_t i = begin; i < begin + 80; ++i) values.insert(array.view()[i]);
        for (const std::uint64_t special : specials_)
          EXPECT_TRUE(values.contains(special)) << op << " " << begin;
      }
    }
    problem.seed = 2;
    EXPECT_TRUE(made_at(problem).front().inputs == made.inputs);
  }
}

TEST_P(AtATimedLength, ARunOfTiesIsAsLongAsCanBe) {
  for (const std::size_t n : {1000, 65'536, 65'537, 65'600, 90'001}) {
    for (const char* op : {"argsort", "argmin"}) {
      const Array x = made_at(timed_problem(operation_named(op), {dtype_}, n)).back().inputs.at(0);
      EXPECT_GE(run_in(x.view(), n / 4 * 3, Order::total), std::min(n, kLongRun)) << op << " " << n;
    }
  }
}

TEST_P(AtATimedLength, WinnersComeLate) {
  constexpr std::size_t kLength = 10'000;
  for (const char* op : {"argmax", "argmin"}) {
    for (const std::size_t order : {0, 1}) {
      const std::vector<Instance> made =
          made_at(timed_problem(operation_named(op), {dtype_}, kLength, order));
      EXPECT_GT(judge_for(made[0])->reference().view()[0], kLength / 2);
      EXPECT_EQ(judge_for(made[1])->reference().view()[0], kLength - 1);
      std::set<std::uint64_t> values;
      for (std::size_t i = 0; i < kLength; ++i) values.insert(made[0].inputs[0].view()[i]);
      for (const std::uint64_t special : specials_) EXPECT_TRUE(values.contains(special));
    }
  }
}

}  // namespace
}  // namespace ulpgate::timed_lengths
