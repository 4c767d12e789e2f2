#include "impl_gpu/device/warmer.h"

namespace ulpgate::gpu {
namespace {

constexpr std::uint64_t kSpellNs = 10'000'000;
// A clock rises in steps, so it is steady only once it has not risen for this many spells.
constexpr int kSteadySpells = 10;
constexpr int kMostSpells = 200;

}  // namespace

void Warmer::bring_up_to_speed() {
  // Under load, the clock wanders by a step or two.
  const auto has_kept_up = [this] {
    return steady_megahertz_ && card_->megahertz().value_or(0) >= 0.97 * *steady_megahertz_;
  };
  if (has_kept_up()) return;
  unsigned highest = 0;
  unsigned latest = 0;
  for (int spells = 0, steady = 0; steady < kSteadySpells && spells < kMostSpells; ++spells) {
    work_for_a_spell();
    if (has_kept_up()) return;
    latest = card_->megahertz().value_or(0);
    steady = latest > highest ? 0 : steady + 1;
    highest = std::max(highest, latest);
  }
  steady_megahertz_ = latest;
}

// A hold that is never released.
void Warmer::work_for_a_spell() {
  hold_->released = 0;
  launch_hold(hold_.on_device(), kSpellNs, stream_);
  check(cudaStreamSynchronize(stream_), "warming the card");
}

}  // namespace ulpgate::gpu
