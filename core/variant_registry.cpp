#include "core/variant_registry.h"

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
  return a.options.name == b.options.name && a.op == b.op && a.types == b.types &&
         a.options.device == b.options.device && overlap(a.options.ftz, b.options.ftz) &&
         overlap(a.options.order, b.options.order) &&
         overlap(a.options.direction, b.options.direction);
}

}  // namespace

void detail::add_variant(std::string_view op, Types types, const Options& options,
                         ErasedKernel kernel) {
  Kernel& added =
      registry().emplace_back(Kernel{std::string(op), types, options, std::move(kernel)});
  if (options.caveat_applies != nullptr && !options.caveat_applies(types)) {
    added.options.caveat = {};
  }
}

bool Kernel::solves(const Problem& problem) const {
  return op == problem.op && types == problem.types && overlap(options.order, problem.order) &&
         overlap(options.direction, problem.direction);
}

std::size_t Kernel::scratch_bytes(std::size_t n, int threads) const {
  return options.scratch_bytes == nullptr ? 0 : options.scratch_bytes({types, n, threads});
}

const std::deque<Kernel>& all_kernels() { return registry(); }

void check_registrations() {
  const std::deque<Kernel>& kernels = registry();
  for (auto kernel = kernels.begin(); kernel != kernels.end(); ++kernel) {
    const std::string_view name = kernel->options.name;
    if (name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos) {
      throw UsageError("the variant name {} must be lower-case letters, digits and underscores",
                       quote(name));
    }
    if (std::any_of(kernels.begin(), kernel,
                    [&](const Kernel& earlier) { return collide(earlier, *kernel); })) {
      throw UsageError("the {} variant {} is registered twice for {}", kernel->op, quote(name),
                       name_of(kernel->types.dtype));
    }
  }
}

}  // namespace ulpgate
