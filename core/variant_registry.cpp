#include "core/variant_registry.h"

#include <map>

#include "core/activity.h"
#include "core/names.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

std::deque<Kernel>& registry() {
  static std::deque<Kernel> kernels;
  return kernels;
}

// An unset restriction covers every value.
template <class T>
bool overlap(const std::optional<T>& a, const std::optional<T>& b) {
  return !a || !b || a == b;
}

bool collide(const Kernel& a, const Kernel& b) {
  return a.types == b.types && a.options.device == b.options.device &&
         overlap(a.options.ftz, b.options.ftz) && overlap(a.options.order, b.options.order) &&
         overlap(a.options.direction, b.options.direction);
}

}  // namespace

detail::Project& detail::users_project() noexcept {
  static Project project;
  return project;
}

void detail::add_variant(std::string_view op, Types types, const Options& options,
                         ErasedKernel kernel) {
  add_kernel({std::string(op), types, options, std::move(kernel)});
}

void add_kernel(Kernel kernel) {
  Kernel& added = registry().emplace_back(std::move(kernel));
  const Options& options = added.options;
  const Types types = added.types;
  if (options.caveat_applies != nullptr && !options.caveat_applies(types)) {
    added.options.caveat = {};
  }
  if (options.order) added.restrictions.emplace_back("order", name_of(options.order));
  if (options.direction) added.restrictions.emplace_back("direction", name_of(options.direction));
  added.key = fmt::format("{} {} {} {} {} {}{}", added.op, name_of(types.dtype), name_of(types.to),
                          options.name, name_of(options.device), name_of(options.ftz),
                          name_of(added.restrictions));
  if (options.ulps_of_16_bits && size_of(types.dtype) == 2)
    added.options.ulps = options.ulps_of_16_bits;
  if (options.ulps) {
    added.looseness = fmt::format("It states an error of up to {} ulps.", *options.ulps);
  }
}

std::optional<Problem> Kernel::as_stated(Problem problem) const {
  for (Setting& setting : problem.settings) {
    if (!options.ulps || setting.name != kUlps) continue;
    setting.value = *options.ulps;
    setting.text = fmt::format("{}", setting.value);
    return problem;
  }
  return std::nullopt;
}

bool Kernel::is_looser_than(const Problem& problem) const {
  const Setting* asked = problem.find(kUlps);
  return asked != nullptr && options.ulps > asked->value;
}

bool Kernel::is_supported() const {
  return options.is_supported == nullptr ||
         run_users_code(Doing::is_supported, [&] { return options.is_supported(types); });
}

bool Kernel::solves(const Problem& problem) const {
  return op == problem.op && types == problem.types &&
         std::all_of(restrictions.begin(), restrictions.end(), [&](const Axis& only) {
           const Setting* setting = problem.find(only.first);
           return setting == nullptr || setting->text == only.second;
         });
}

std::size_t Kernel::scratch_bytes(const Problem& problem, int threads) const {
  if (options.scratch_bytes == nullptr) return 0;
  std::vector<NamedValue> parameters;
  parameters.reserve(problem.settings.size());
  for (const Setting& setting : problem.settings) {
    parameters.push_back({setting.name, setting.value});
  }
  return run_users_code(Doing::scratch_bytes, [&] {
    return options.scratch_bytes({types, problem.n, threads, parameters});
  });
}

const std::deque<Kernel>& all_kernels() { return registry(); }

const Kernel* kernel_with_key(std::string_view key) {
  for (const Kernel& kernel : registry()) {
    if (kernel.key == key) return &kernel;
  }
  return nullptr;
}

bool has_kernel(std::string_view op, Types types) {
  return std::any_of(registry().begin(), registry().end(), [&](const Kernel& kernel) {
    return kernel.types == types && kernel.op == op;
  });
}

void check_kernels() {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Kernel*>> namesakes;
  for (const Kernel& kernel : registry()) {
    const std::string_view name = kernel.options.name;
    std::vector<const Kernel*>& earlier = namesakes[{kernel.op, name}];
    if (earlier.empty()) require_plain_name("variant", name);
    for (const Kernel* other : earlier) {
      if (!collide(*other, kernel)) continue;
      throw UsageError("the {} variant {} is registered twice for {}", kernel.op, quote(name),
                       name_of(kernel.types.dtype));
    }
    earlier.push_back(&kernel);
  }
}

}  // namespace ulpgate
