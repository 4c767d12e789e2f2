// The one kernel around every algorithm that reduces a row and then writes its result. An algorithm
// is a function of a row, as in a textbook:
//
//   const Float total = row.sum([](Float x) { return x; });
//   row.write_each([=](Float x) { return x / total; });
//
// A row that fits one team's registers is read once, in one launch. For a longer row the function
// runs once for each pass: a reduction then leaves each part's state in scratch memory, and in
// later launches gives the merge of those. Either way a thread adds up no more than its share, and
// all else is merged in pairs, so the rounding error grows with the logarithm of the length.
#pragma once

#include "impl_gpu/conversions.cuh"
#include "impl_gpu/launch.cuh"
#include "impl_gpu/rows/plan.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

template <class T>
struct RowWork {
  const T* x;
  T* out;
  Partition partition;
  Step step;
};

template <class Float>
struct RowTotal {
  Float sum = 0;

  __device__ void merge(RowTotal other) { sum += other.sum; }
};

// A team's part of a row, as an algorithm sees it.
template <class T, class Team, class Held>
struct RowPart {
  using Float = ComputeOf<T>;

  const RowWork<T>& work;
  Part part;
  const Team& team;
  const Held& elements;
  int pass = 0;

  [[nodiscard]] __device__ Float length() const {
    return static_cast<Float>(work.partition.rows.cols);
  }

  __device__ Float sum(const auto& term) {
    return reduce(RowTotal<Float>{}, [&](auto& total, Float x) { total.sum += term(x); }).sum;
  }

  // `add(state, x)` takes in an element. Merging with `empty` must change nothing.
  template <class State>
  __device__ State reduce(State empty, const auto& add) {
    return reduce_shares(empty, [&](State& state, const auto& for_each_element) {
      for_each_element([&](Float x, unsigned /*i*/) { add(state, x); });
    });
  }

  // For a state that takes more than one look at a thread's elements, or counts them.
  template <class State>
  __device__ State reduce_shares(State empty, const auto& add_share) {
    static_assert(sizeof(State) <= kMostStateBytes);
    const Step& step = work.step;
    const int mine = pass++;
    const bool is_now = step.does_every_pass || mine == step.pass;
    if (!is_now && mine > step.pass) return empty;
    const Level from = is_now ? step.from : step.top;
    const State merged = team.merge([&](unsigned member) {
      State state = empty;
      const std::size_t at = (is_now ? part.first : 0) + member;
      if (from.states == 0) {
        add_share(state, [&](const auto& visit) {
          share(member).each([&](unsigned i) { visit(to_compute(elements[member][i]), i); });
        });
      } else if (at < from.states) {
        state = step.states<State>(mine, from, part.row)[at];
      }
      return state;
    });
    if (is_now && !step.does_every_pass) {
      once([&] { step.states<State>(mine, step.to, part.row)[part.number] = merged; });
    }
    return merged;
  }

  // If not, what the reductions gave is not yet the row's.
  [[nodiscard]] __device__ bool writes() const {
    return work.step.does_every_pass || pass == work.step.pass;
  }

  __device__ void write_each(const auto& formula) const {
    if (!writes()) return;
    team.each([&](unsigned member) {
      typename Share<T>::Elements made{};
      share(member).each(
          [&](unsigned i) { made[i] = round_to<T>(formula(to_compute(elements[member][i]))); });
      share(member).store(made, work.partition.start_of(part, work.out));
    });
  }

  __device__ void write_one(Float result) const {
    if (writes()) once([&] { work.out[part.row] = round_to<T>(result); });
  }

 private:
  [[nodiscard]] __device__ Share<T> share(unsigned member) const {
    return {work.partition, part.length, member};
  }
  __device__ void once(const auto& write) const {
    team.each([&](unsigned member) {
      if (member == 0) write();
    });
  }
};

template <class Algorithm, class T>
struct RowPass {
  static constexpr unsigned kMostThreads = largest_team(kShareLength<T>);

  Algorithm algorithm;
  RowWork<T> work;

  template <class Team>
  __device__ void operator()(std::size_t index, const Team& team) const {
    const Part part = work.partition.part(index);
    const unsigned length = work.step.from.states == 0 ? part.length : 0;
    const auto elements = team.hold([&](unsigned member) {
      return Share<T>(work.partition, length, member).load(work.partition.start_of(part, work.x));
    });
    RowPart<T, Team, decltype(elements)> row{work, part, team, elements};
    algorithm(row);
  }
};

template <class Algorithm, class T>
void run_on_rows(Algorithm algorithm, std::span<const T> x, std::span<T> out, Rows rows,
                 const Context& context) {
  const RowPlan plan(rows, kShareLength<T>, Algorithm::kReductions);
  for (const auto& [partition, step] : plan.launches(out.size() == x.size(), context)) {
    launch_teams(partition.teams(),
                 RowPass<Algorithm, T>{algorithm, {x.data(), out.data(), partition, step}},
                 stream_of(context));
  }
}

template <int kReductions>
std::size_t row_states_bytes(const Shape& shape) {
  return RowPlan(rows_of(shape), share_length(shape), kReductions).scratch_bytes();
}

// Adds the scratch memory, and what a variant on this kernel can promise.
template <class Algorithm>
constexpr Options on_rows(Options options) {
  options.scratch_bytes = row_states_bytes<Algorithm::kReductions>;
  if (options.caveat.empty() && !options.ulps) options.ulps = kUsualRowUlps;
  options.same_bits = kAlwaysSameBits;
  return on_gpu(options);
}

}  // namespace ulpgate::gpu::ULPGATE_BUILD
