// Holds mutants against the gate, each in a process of its own, and prints a line for each.
//
//   ulpgate_mutants [--exhaust] ORIGINAL.so MUTANT.so...
//
// Each library registers kernels. With --exhaust, a mutant that survives is compared with the
// original on every input.
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <deque>

#include "core/text.h"
#include "validate/gate/corpus.h"
#include "validate/numbers/float_format.h"

namespace ulpgate {
namespace {

// It stands for a timed length: above 2^17, and no multiple of a vector's.
constexpr std::uint64_t kTimedLength = (1 << 17) + 29;

// The fixed corpus of one kind, and what `run` adds at a timed length.
struct Trial {
  Corpus corpus;
  std::deque<Task> at_length{};
};

std::vector<const Kernel*> load(const std::string& library) {
  const std::size_t before = all_kernels().size();
  if (dlopen(library.c_str(), RTLD_NOW) == nullptr) throw std::runtime_error(dlerror());
  std::vector<const Kernel*> added;
  for (std::size_t i = before; i < all_kernels().size(); ++i) added.push_back(&all_kernels()[i]);
  return added;
}

std::deque<Trial> trials_for(const std::vector<const Kernel*>& kernels) {
  std::deque<Trial> trials;
  for (const Kernel* kernel : kernels) {
    const Operation& operation = operation_named(kernel->op);
    std::vector<std::vector<Setting>> all_settings(1);
    for (const Parameter& parameter : operation.parameters) {
      if (parameter.is_of_each_input() || !parameter.applies_to(kernel->types)) continue;
      all_settings =
          crossed(all_settings, parameter.set_to_each(parameter.values_in(kernel->types)));
    }
    for (const std::vector<Setting>& settings : all_settings) {
      Problem problem{kernel->op, kernel->types, settings, "", kTimedLength};
      if (operation.parameter(kCols) != nullptr) operation.settle(problem);
      if (!kernel->solves(problem)) continue;
      if (trials.empty() || trials.back().corpus.kind() != kind_of(problem)) {
        trials.push_back({Corpus(kind_of(problem))});
      }
      for (const Recipe& recipe : operation.corpus_at(problem)) {
        trials.back().at_length.emplace_back(operation, recipe());
      }
    }
  }
  return trials;
}

// The limit is on processor time, so a busy machine does not turn a survivor into a catch.
void limit_seconds(int seconds) {
  const itimerval limit{{}, {seconds, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

// Empty if the kernels pass.
std::string catch_of(const std::vector<const Kernel*>& kernels, const std::deque<Trial>& trials) {
  const std::unique_ptr<Device> device = open_device({DeviceKind::cpu});
  Gate gate(*device);
  for (const bool is_fixed : {true, false}) {
    for (const Ftz ftz : {Ftz::off, Ftz::on}) {
      for (const Kernel* kernel : kernels) {
        const Mode mode{ftz, ftz == Ftz::on && kernel->options.threaded ? 3 : 1};
        for (const Trial& trial : trials) {
          if (!kernel->solves(trial.corpus.kind())) continue;
          limit_seconds(4);
          if (is_fixed) {
            if (trial.corpus.try_kernel(gate, *kernel, mode)) return "caught by the fixed corpus";
            continue;
          }
          gate.select(*kernel, mode);
          for (const Task& task : trial.at_length) {
            if (!kernel->solves(task.problem())) continue;
            gate.load(task);
            if (gate.attempt().failed) return "caught at a timed length";
          }
        }
      }
    }
  }
  limit_seconds(0);
  return "";
}

// For kernels that convert one operand of at most 32 bits. Any NaN is as good as another.
bool agree_on_every_input(const Kernel& original, const Kernel& mutant) {
  constexpr std::uint64_t kBlock = 1 << 14;
  const Dtype from = original.types.dtype;
  const Dtype to = original.types.to.value();
  if (size_of(from) > 4) throw std::runtime_error("there are more than 2^32 inputs");
  std::array outputs{Array::zeros(to, kBlock), Array::zeros(to, kBlock)};
  for (std::uint64_t first = 0; first >> (8 * size_of(from)) == 0; first += kBlock) {
    const Array x = Array::generate(from, kBlock, [=](std::size_t i) { return first + i; });
    original.call({.inputs = {x.bytes}, .outputs = {outputs[0].bytes}});
    mutant.call({.inputs = {x.bytes}, .outputs = {outputs[1].bytes}});
    if (outputs[0] == outputs[1]) continue;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const std::uint64_t a = outputs[0].view()[i];
      const std::uint64_t b = outputs[1].view()[i];
      if (a != b && !(is_float(to) && format_of(to).is_nan(a) && format_of(to).is_nan(b))) {
        return false;
      }
    }
  }
  return true;
}

// `judge` gives the line, unless it crashes or hangs.
template <class Judge>
void print_from_a_child(const Judge& judge) {
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("no process could be started");
  if (child == 0) {
    fmt::print("{}\n", judge());
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) != 0) throw std::runtime_error("a trial failed");
  if (!WIFSIGNALED(status)) return;
  fmt::print("caught by a {}\n", WTERMSIG(status) == SIGPROF ? "hang" : "crash");
  std::fflush(stdout);
}

void try_mutants(std::vector<std::string> libraries) {
  const bool exhausts = std::erase(libraries, "--exhaust") > 0;
  const std::vector<const Kernel*> originals = load(libraries.at(0));
  const std::deque<Trial> trials = trials_for(originals);
  for (const std::string& library : libraries) {
    print_from_a_child([&]() -> std::string {
      const bool is_original = library == libraries.front();
      const std::vector<const Kernel*> kernels = is_original ? originals : load(library);
      // An exception from a kernel is a crash.
      std::string caught = [&]() noexcept {  // NOLINT(bugprone-exception-escape)
        return catch_of(kernels, trials);
      }();
      if (!caught.empty()) return caught;
      if (is_original || !exhausts) return "survived";
      for (std::size_t i = 0; i < kernels.size(); ++i) {
        if (!agree_on_every_input(*originals.at(i), *kernels[i])) return "survived, and differs";
      }
      return "equal on every input";
    });
  }
}

}  // namespace
}  // namespace ulpgate

int main(int argc, char** argv) {
  try {
    ulpgate::try_mutants({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
}
