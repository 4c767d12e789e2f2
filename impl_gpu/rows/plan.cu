#include "impl_gpu/rows/plan.cuh"

#include <utility>

#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// A row's states are merged until a team can take the rest, one to a thread. Each team of the next
// pass does that for itself, which saves a launch.
RowPlan::RowPlan(Rows rows, unsigned share_length, int reductions)
    : reductions_(reductions), elements_(Partition::into_shares(rows, share_length)) {
  if (elements_.parts == 1) return;
  for (std::size_t states = elements_.parts;; states = groups_of(kBlockThreads, states)) {
    levels_.push_back({bytes_of_a_pass_, states});
    bytes_of_a_pass_ += padded(rows.count * states * kMostStateBytes);
    if (states <= kBlockThreads) break;
  }
}

std::vector<RowPlan::Launch> RowPlan::launches(bool writes_each, const Context& context) const {
  if (elements_.rows.count == 0) return {};
  if (levels_.empty()) return {{elements_, {.does_every_pass = true}}};
  std::byte* scratch = Scratch(context).take<std::byte>(scratch_bytes()).data();
  std::vector<Launch> all;
  const auto add = [&](int pass, Level from, Level to) {
    const Rows states{elements_.rows.count, from.states};
    all.push_back({from.states == 0 ? elements_ : Partition::of(states, 1, kBlockThreads),
                   {pass, false, from, to, levels_.back(), scratch, bytes_of_a_pass_}});
  };
  for (int pass = 0; pass < reductions_; ++pass) {
    Level from{};
    for (const Level to : levels_) add(pass, std::exchange(from, to), to);
  }
  add(reductions_, writes_each ? Level{} : levels_.back(), {});
  return all;
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
