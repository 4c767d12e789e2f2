// Every registered variant against its reference. A new variant is tested with no edit here.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <set>

#include "core/text.h"
#include "impl_cpu/streaming.h"
#include "validate/gate/corpus.h"

namespace ulpgate {
namespace {

struct Kind {
  Problem problem;
  DeviceKind device;
  // The bound is that of a kernel which states a looser one than the default, and is only for such.
  bool is_loose = false;
};

// Or GoogleTest prints its bytes.
[[maybe_unused]] void PrintTo(const Kind& kind, std::ostream* out) {
  *out << name_of(kind.problem);
}

std::string label_of(const Kind& kind) {
  std::string label = name_of(kind.device) + "_" + join(words_of(kind.problem), "_");
  std::ranges::replace_if(
      label, [](char c) { return c == '=' || c == '-'; }, '_');
  return label;
}

std::vector<Kind> all_kinds() {
  std::vector<Kind> kinds;
  std::set<std::tuple<std::string_view, Dtype, std::optional<Dtype>, DeviceKind>> seen;
  for (const Kernel& kernel : all_kernels()) {
    const auto [dtype, to] = kernel.types;
    const bool is_new = seen.emplace(kernel.op, dtype, to, kernel.options.device).second;
    std::vector<std::vector<Setting>> contracts(1);
    for (const Parameter& parameter : operation_named(kernel.op).parameters) {
      if (parameter.role != Role::contract || !parameter.applies_to(kernel.types)) continue;
      contracts = crossed(contracts, parameter.set_to_each(parameter.values_in(kernel.types)));
    }
    for (const std::vector<Setting>& settings : contracts) {
      const Problem kind{kernel.op, kernel.types, settings};
      if (is_new) kinds.push_back({kind, kernel.options.device});
      if (kernel.is_looser_than(kind)) {
        kinds.push_back({kernel.as_stated(kind).value(), kernel.options.device, true});
      }
    }
  }
  return kinds;
}

class Kernels : public testing::TestWithParam<Kind> {
 protected:
  void SetUp() override {
    try {
      device_ = open_device({GetParam().device});
    } catch (const DeviceUnavailable& why) {
      GTEST_SKIP() << "no " << name_of(GetParam().device) << ": " << why.what();
    }
  }
  void TearDown() override {
    hwy::SetSupportedTargetsForTest(0);
    cpu::cache_bytes() = real_cache_bytes_;
  }

  [[nodiscard]] std::vector<const Kernel*> kernels(Ftz ftz, bool with_caveat) const {
    std::vector<const Kernel*> chosen;
    for (const Kernel& kernel : all_kernels()) {
      if (GetParam().is_loose && kernel.as_stated(kind_) != kind_) continue;
      const bool is_excused = !kernel.caveat_in(ftz).empty() || kernel.is_looser_than(kind_);
      if (kernel.options.device == GetParam().device && kernel.solves(kind_) &&
          kernel.runs_in(ftz) && is_excused == with_caveat && kernel.is_supported()) {
        chosen.push_back(&kernel);
      }
    }
    return chosen;
  }

  // Empty if the kernel conforms.
  std::string failure_of(const Kernel& kernel, const Mode& mode) {
    if (!corpus_) corpus_.emplace(kind_);
    Gate gate(*device_);
    const auto failure = corpus_->try_kernel(gate, kernel, mode);
    return failure ? failure->failed.text() : "";
  }

  void expect_conformance_in_each_mode() {
    const std::vector<const Kernel*> flushing = kernels(Ftz::on, false);
    for (const Kernel* kernel : flushing) {
      EXPECT_EQ(failure_of(*kernel, {Ftz::on, kernel->options.threaded ? 3 : 1}), "")
          << kernel->options.name;
    }
    for (const Kernel* kernel : kernels(Ftz::off, false)) {
      // On a GPU, a kernel that serves both modes is the same code in each.
      if (GetParam().device == DeviceKind::gpu && contains(flushing, kernel)) continue;
      EXPECT_EQ(failure_of(*kernel, {Ftz::off, 1}), "") << kernel->options.name;
    }
  }

  void expect_conformance_on_the_lower_instruction_sets() {
    const std::vector<std::string> isas = device_->describe().isas;
    for (std::size_t i = 1; i < isas.size(); ++i) {
      device_->use_isa(isas[i]);
      EXPECT_EQ(lower_case(device_->describe().isa), isas[i]);
      for (const Kernel* kernel : kernels(Ftz::on, false)) {
        // These libraries have the same code for every instruction set.
        if (contains(Names{"std", "tbb", "libm"}, kernel->options.source)) continue;
        EXPECT_EQ(failure_of(*kernel, {Ftz::on, 1}), "")
            << kernel->options.name << " on " << isas[i];
      }
    }
    device_->use_isa("");
  }

  void expect_the_caveat_to_be_earned(const Kernel& kernel, Ftz ftz) {
    // A caveat is for all orders, and may be earned in one. Raw floats all fail `numeric`.
    if (contains(words_of(kind_), "total")) return;
    // It is for all instruction sets too: Eigen 5's LinSpaced of f64 fails only without FMA.
    const auto fails_on = [&](std::int64_t target) {
      hwy::SetSupportedTargetsForTest(target);
      return !failure_of(kernel, {ftz, 1}).empty();
    };
    EXPECT_TRUE(std::any_of(targets_.begin(), targets_.end(), fails_on)) << kernel.options.name;
  }

  Task random_task(Random& random) const {
    const Operation& operation = operation_named(kind_.op);
    Problem problem = kind_;
    problem.settings.clear();
    for (const Parameter& parameter : operation.parameters) {
      if (parameter.is_of_each_input() || !parameter.applies_to(kind_.types)) continue;
      const Setting* set = kind_.find(parameter.name);
      problem.settings.push_back(set != nullptr ? *set
                                                : parameter.set_to(random.pick(parameter.values)));
    }
    problem.input = random.pick(operation.families);
    problem.seed = random.bits();
    problem.n = random.below(std::uint64_t{4} << random.below(17));
    // argmax and argmin refuse an empty input.
    problem.n = std::max(problem.n, operation.outputs_of(problem).front().length);
    if (operation.parameter(kCols) != nullptr) {
      const std::uint64_t cols = 1 + random.below(1 + (problem.n >> random.below(6)));
      operation.set(problem, kCols, static_cast<double>(cols));
      problem.n -= problem.n % cols;
      if (operation.name == Topk::name) {
        const std::uint64_t k = 1 + random.below(1 + ((cols - 1) >> random.below(12)));
        operation.set(problem, "k", static_cast<double>(k));
      }
    }
    if (operation.name == Range::name) {
      const double start = std::ldexp(random.normal(), static_cast<int>(random.below(40)) - 20);
      const double step = std::ldexp(random.normal(), static_cast<int>(random.below(40)) - 20);
      problem.settings =
          operation.settings({start, start + step * static_cast<double>(problem.n), step});
    }
    operation.settle(problem);
    return {operation, operation.generate_instance(problem)};
  }

  Problem kind_ = GetParam().problem;
  std::vector<std::int64_t> targets_ = hwy::SupportedAndGeneratedTargets();
  std::size_t real_cache_bytes_ = cpu::cache_bytes();
  std::unique_ptr<Device> device_;
  std::optional<Corpus> corpus_;
};
INSTANTIATE_TEST_SUITE_P(Each, Kernels, testing::ValuesIn(all_kinds()),
                         [](const auto& each) { return label_of(each.param); });

// One test, since making the corpus takes as long as a few kernels do over it.
TEST_P(Kernels, WithoutACaveatConformAndWithOneEarnIt) {
  expect_conformance_in_each_mode();
  expect_conformance_on_the_lower_instruction_sets();
  const std::vector<const Kernel*> excused = kernels(Ftz::on, true);
  for (const Kernel* kernel : excused) expect_the_caveat_to_be_earned(*kernel, Ftz::on);
  // A GPU's two builds of a kernel have the same faults, but for those of FTZ.
  if (GetParam().device == DeviceKind::gpu) return;
  for (const Kernel* kernel : kernels(Ftz::off, true)) {
    if (!contains(excused, kernel)) expect_the_caveat_to_be_earned(*kernel, Ftz::off);
  }
}

TEST_P(Kernels, MatchAtRandomLengthsOnEveryInstructionSet) {
  Random random(11);
  Gate gate(*device_);
  for (std::size_t trial = 0; trial < 32; ++trial) {
    const std::int64_t target = targets_[trial % targets_.size()];
    hwy::SetSupportedTargetsForTest(target);
    const Task task = random_task(random);
    gate.load(task, {{random.below(8), random.below(8), random.below(8)},
                     {random.below(8), random.below(8)}});
    cpu::cache_bytes() = random.below(2) == 0 ? 0 : real_cache_bytes_;
    const Ftz ftz = random.below(2) == 0 ? Ftz::off : Ftz::on;
    for (const Kernel* kernel : kernels(ftz, false)) {
      const int threads = kernel->options.threaded ? 1 + static_cast<int>(random.below(7)) : 1;
      gate.select(*kernel, {ftz, threads});
      const Verdict verdict = gate.attempt();
      ASSERT_FALSE(verdict.failed)
          << kernel->options.name << " on " << hwy::TargetName(target) << ", " << threads
          << " threads, " << name_of(task.problem()) << ": " << verdict.failed->text();
    }
  }
}

TEST(Registrations, HaveValidAndDistinctNames) { EXPECT_NO_THROW(check_registrations()); }

}  // namespace
}  // namespace ulpgate
