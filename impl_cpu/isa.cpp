// Highway includes this file once per target, and then calls the best copy.
#include "impl_cpu/isa.h"

#include "core/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/isa.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

std::int64_t this_target() { return HWY_TARGET; }

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(this_target);

Isa best_isa() {
#if HWY_ARCH_X86
  // A better target has a lower bit.
  const std::int64_t target = HWY_DYNAMIC_DISPATCH(this_target)();
  if (target <= HWY_AVX3) return Isa::avx512;
  if (target <= HWY_AVX2) return Isa::avx2;
#endif
  return Isa::baseline;
}

std::string highway_target_name() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(this_target)()); }

namespace {

// Asked once, since Highway forgets those that have been disabled.
const std::vector<std::int64_t>& all_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> usable_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : all_targets())
    names.push_back(lower_case(hwy::TargetName(target)));
  return names;
}

void use_target(const std::string& name) {
  static std::string in_use;
  if (name == in_use) return;
  std::int64_t better = 0;
  for (const std::int64_t target : all_targets()) {
    // A library may have been compiled for targets that we were not, so all lower bits go.
    if (lower_case(hwy::TargetName(target)) == name) better = target - 1;
  }
  hwy::DisableTargets(better);
  in_use = name;
}

}  // namespace ulpgate::cpu
#endif
