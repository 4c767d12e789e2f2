#include "bench/plan/solvers.h"

#include <set>
#include <tuple>

#include "bench/input/quantities.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::uint64_t kMaxThreads = 1024;

struct Threads {
  int count = 1;
  bool all = false;

  bool operator==(const Threads&) const = default;
};

template <class T>
std::vector<T> choose_all(std::string_view flag, const Names& names, const std::vector<T>& all) {
  std::vector<T> chosen;
  for (const std::string& name : names) add_once(chosen, choose(flag, name, all));
  return names.empty() ? all : chosen;
}

std::vector<Threads> threads_of(const Names& names, int all) {
  if (names.empty()) {
    return all == 1 ? std::vector<Threads>{{1}} : std::vector<Threads>{{1}, {all, true}};
  }
  std::vector<Threads> threads;
  for (const std::string& name : names) {
    if (lower_case(trim(name)) == "all") {
      add_once(threads, {all, true});
    } else {
      const std::uint64_t count = parse_count("--threads (besides all)", name, 1, kMaxThreads);
      add_once(threads, {static_cast<int>(count)});
    }
  }
  return threads;
}

std::vector<DeviceId> gpus_of(const Names& names, const Devices& devices) {
  std::set<DeviceId> present;
  for (const auto& [id, info] : devices.usable) present.insert(id);
  for (const auto& [id, reason] : devices.unusable) present.insert(id);
  present.erase(DeviceId{});
  Names choices;
  for (const DeviceId id : present) choices.push_back(std::to_string(id.index));
  choices.emplace_back("all");

  std::vector<DeviceId> gpus;
  for (const std::string& name : names.empty() ? Names{"0"} : names) {
    const std::string& chosen = choices[choose_name("--gpu", name, choices)];
    for (const DeviceId id : present) {
      if (chosen == "all" || chosen == std::to_string(id.index)) add_once(gpus, id);
    }
  }
  return gpus;
}

std::vector<DeviceId> devices_of(const SolverSelectors& selectors, const Devices& devices,
                                 Notes& notes) {
  const auto kinds =
      choose_all<DeviceKind>("--device", selectors.device, {DeviceKind::cpu, DeviceKind::gpu});
  std::vector<DeviceId> chosen;
  if (contains(kinds, DeviceKind::cpu)) chosen.emplace_back();
  if (!contains(kinds, DeviceKind::gpu)) {
    if (!selectors.gpu.empty()) throw UsageError("--gpu does not apply to --device cpu");
    return chosen;
  }
  for (const DeviceId id : gpus_of(selectors.gpu, devices)) {
    const auto unusable = devices.unusable.find(id);
    if (unusable == devices.unusable.end()) {
      chosen.push_back(id);
    } else if (selectors.device.empty() && selectors.gpu.empty()) {
      notes.push_back("no gpu cases: " + unusable->second);
    } else {
      throw UsageError("{} cannot be used: {}",
                       selectors.gpu.empty() ? "--device gpu" : name_of(id), unusable->second);
    }
  }
  return chosen;
}

// Ours first and then the peers, whatever order the linker registered them in.
std::vector<const Kernel*> kernels_on(const std::vector<DeviceId>& devices,
                                      const std::vector<Ftz>& modes) {
  std::vector<const Kernel*> kernels;
  for (const Kernel& kernel : all_kernels()) {
    const auto is_its = [&](DeviceId id) { return id.kind == kernel.options.device; };
    if (std::any_of(devices.begin(), devices.end(), is_its) &&
        contains(modes, kernel.options.ftz.value_or(modes.front()))) {
      kernels.push_back(&kernel);
    }
  }
  const auto place = [](const Kernel* kernel) {
    const Options& options = kernel->options;
    return std::tuple(options.device, options.source != "ulpgate", options.name, options.ftz);
  };
  std::stable_sort(kernels.begin(), kernels.end(),
                   [&](const Kernel* a, const Kernel* b) { return place(a) < place(b); });
  return kernels;
}

Names variant_names(const std::vector<const Kernel*>& kernels) {
  Names names;
  for (const Kernel* kernel : kernels) add_once(names, std::string(kernel->options.name));
  return names;
}

// "sort, argsort for f32, f64 in order numeric"
std::string coverage_of(const std::string& variant, const std::vector<const Kernel*>& kernels) {
  Names ops;
  Names dtypes;
  Names restrictions;
  for (const Kernel* kernel : kernels) {
    if (kernel->options.name != variant) continue;
    add_once(ops, kernel->op);
    add_once(dtypes, name_of(kernel->types.dtype));
    for (const auto& [parameter, value] : kernel->restrictions) {
      add_once(restrictions, fmt::format(" in {} {}", parameter, value));
    }
  }
  return fmt::format("{} covers {} of {}{}", variant, join(ops, ops.size() > 2 ? ", " : " and "),
                     join(dtypes), join(restrictions, ","));
}

// The kernels that are named and solve one of the problems.
std::vector<const Kernel*> choose_kernels(const std::vector<const Kernel*>& kernels,
                                          const Names& names, const std::vector<Problem>& problems,
                                          Notes& notes) {
  std::vector<const Kernel*> chosen = kernels;
  std::erase_if(chosen, [&](const Kernel* kernel) {
    return std::none_of(problems.begin(), problems.end(),
                        [&](const Problem& problem) { return kernel->solves(problem); });
  });
  const Names fitting = variant_names(chosen);
  if (fitting.empty()) throw UsageError("the selection matches nothing: no variant covers it");
  if (names.empty()) return chosen;

  for (const Kernel& kernel : all_kernels()) {
    const auto is_it = [&](const std::string& name) {
      return lower_case(name) == kernel.options.name;
    };
    if (std::any_of(names.begin(), names.end(), is_it) &&
        !contains(variant_names(kernels), kernel.options.name)) {
      throw UsageError("the variant {} is for the {}, which is not in use", kernel.options.name,
                       name_of(kernel.options.device));
    }
  }
  const Names wanted = choose_all("--variant", names, variant_names(kernels));
  std::erase_if(chosen,
                [&](const Kernel* kernel) { return !contains(wanted, kernel->options.name); });
  for (const std::string& variant : wanted) {
    if (contains(fitting, variant)) continue;
    if (chosen.empty()) {
      throw UsageError("the selection matches nothing: {}; for these problems choose from {}",
                       coverage_of(variant, kernels), join(fitting));
    }
    notes.push_back(fmt::format("{}, so it is left out", coverage_of(variant, kernels)));
  }
  return chosen;
}

// One empty name, which means the best, if none is asked for.
Names isas_of(const Names& names, const Devices& devices, const std::vector<DeviceId>& ids) {
  if (names.empty()) return {""};
  if (!contains(ids, DeviceId{})) throw UsageError("--isa does not apply to --device gpu");
  const Names& offered = devices.usable.at(DeviceId{}).isas;
  Names choices = offered;
  choices.emplace_back("all");
  const Names chosen = choose_all("--isa for this machine", names, choices);
  return contains(chosen, "all") ? offered : chosen;
}

std::vector<Threads> threads_for(const Kernel& kernel, std::vector<Threads> threads) {
  if (kernel.options.device != DeviceKind::cpu) return {{}};
  std::erase_if(threads, [&](Threads t) { return t.count > 1 && !kernel.options.threaded; });
  return threads;
}

}  // namespace

bool may_use_gpus(const SolverSelectors& selectors) {
  return selectors.device.empty() ||
         std::any_of(selectors.device.begin(), selectors.device.end(),
                     [](const std::string& name) { return lower_case(name) != "cpu"; });
}

std::vector<Case> cases_of(const std::vector<Problem>& problems, const SolverSelectors& selectors,
                           const Devices& devices, Notes& notes) {
  const auto modes = choose_all<Ftz>("--ftz", selectors.ftz, {Ftz::off, Ftz::on});
  const auto threads = threads_of(selectors.threads, devices.usable.at(DeviceId{}).threads);
  const std::vector<DeviceId> ids = devices_of(selectors, devices, notes);
  const auto kernels = choose_kernels(kernels_on(ids, modes), selectors.variant, problems, notes);
  const Names isas = isas_of(selectors.isa, devices, ids);
  std::vector<Case> cases;
  const auto add_modes = [&](Case c) {
    for (const std::string& isa : c.on_cpu() ? isas : Names{""}) {
      for (const Threads t : threads_for(*c.kernel, threads)) {
        for (const Ftz ftz : modes) {
          c.mode = {ftz, t.count, isa};
          c.all_threads = t.all;
          if (c.kernel->runs_in(ftz)) cases.push_back(c);
        }
      }
    }
  };
  for (const Problem& problem : problems) {
    for (const DeviceId id : ids) {
      for (const Kernel* kernel : kernels) {
        if (kernel->options.device != id.kind || !kernel->solves(problem)) continue;
        add_modes({.problem = problem, .kernel = kernel, .gpu = id.index});
      }
    }
    if (cases.size() > kMaxCases) {
      throw UsageError("the selection is past the limit of {}", counted(kMaxCases, "case"));
    }
  }

  std::vector<const Kernel*> serial = kernels;
  std::erase_if(serial,
                [&](const Kernel* kernel) { return !threads_for(*kernel, threads).empty(); });
  const std::string reason = "only --threads 1 suits " + join(variant_names(serial));
  if (cases.empty()) throw UsageError("the selection matches nothing: {}", reason);
  if (!serial.empty()) notes.push_back("some variants are left out: " + reason);
  return cases;
}

}  // namespace ulpgate
