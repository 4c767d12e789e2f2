// The sums in which a thread adds a long run of elements to one total: the running sum, whose fault
// that is, and the exact sum, whose total is too large for registers and costly to merge.
#pragma once

#include <vector>

#include "impl_gpu/launch.cuh"
#include "impl_gpu/rows/partition.cuh"
#include "impl_gpu/scratch.cuh"

namespace ulpgate::gpu::ULPGATE_BUILD {

// That many exact totals of f64 take 35 KB of shared memory.
inline constexpr unsigned kRunThreads = 64;
inline constexpr unsigned kTotalsInARun = 4;

// Each thread fills a total in shared memory, and then a team halves its totals in each phase.
template <class Total, class T>
struct AddRuns {
  static constexpr int kPhases = 1 + std::countr_zero(kRunThreads);

  // If there are totals from the launch before, it adds up those in place of the elements.
  const T* x;
  const Total* from;
  Partition partition;
  Total* to;
  T* out;

  __device__ void operator()(int phase, Thread thread, std::uint32_t* shared) const {
    const std::size_t index =
        thread.block * partition.in_teams(kRunThreads) + partition.in_teams(thread.index);
    if (index >= partition.rows.count * partition.parts) return;
    const unsigned member = thread.index & (partition.team - 1);
    Total* total = reinterpret_cast<Total*>(shared) + thread.index;
    if (phase == 0) return add_run(*total, partition.part(index), member);

    const unsigned left = kRunThreads >> phase;
    if (member < left && left < partition.team) merge(*total, total[left]);
    if (left > 1 || member > 0) return;
    if (partition.parts == 1) {
      out[index] = total->rounded();
    } else {
      to[index] = *total;
    }
  }

  // An exact total's is too long to be copied into each phase.
  [[gnu::noinline]] __device__ static void merge(Total& total, const Total& other) {
    total.merge(other);
  }

  __device__ void add_run(Total& total, Part part, unsigned member) const {
    total = {};
    if (from != nullptr) {
#pragma unroll 1
      for (unsigned i = member; i < part.length; i += partition.team)
        merge(total, partition.start_of(part, from)[i]);
      return;
    }
#pragma unroll 1
    for (unsigned done = 0; done < part.length; done += partition.team * kShareLength<T>) {
      const Share<T> share(partition, part.length - done, member);
      const auto elements = share.load(partition.start_of(part, x) + done);
      share.each([&](unsigned i) { total.add(elements[i]); });
    }
  }
};

// One for each launch.
[[gnu::noinline]] inline std::vector<Partition> runs_of(Rows rows, unsigned run_length) {
  std::vector<Partition> all{Partition::of(rows, run_length, kRunThreads)};
  while (all.back().parts > 1)
    all.push_back(Partition::of({rows.count, all.back().parts}, kTotalsInARun, kRunThreads));
  return all;
}

constexpr std::size_t totals_left_by(const Partition& partition) {
  return partition.parts == 1 ? 0 : partition.rows.count * partition.parts;
}

template <template <class> class Total, unsigned kRunLength>
struct SumOfRuns {
  template <class T>
  void operator()(std::span<const T> x, std::span<T> out, Rows rows, const Context& context) const {
    if (rows.count == 0) return;
    Scratch scratch(context);
    const Total<T>* from = nullptr;
    for (const Partition& partition : runs_of(rows, kRunLength)) {
      Total<T>* to = scratch.take<Total<T>>(totals_left_by(partition)).data();
      const std::size_t blocks = groups_of(kRunThreads / partition.team, partition.teams().count);
      launch_in_phases({blocks, kRunThreads, kRunThreads * sizeof(Total<T>)},
                       AddRuns<Total<T>, T>{x.data(), from, partition, to, out.data()},
                       stream_of(context));
      from = to;
    }
  }

  static std::size_t scratch_bytes(const Shape& shape) {
    return with_float_type(shape.types.dtype, [&](auto value) {
      std::size_t bytes = 0;
      for (const Partition& partition : runs_of(rows_of(shape), kRunLength))
        bytes += padded(totals_left_by(partition) * sizeof(Total<decltype(value)>));
      return bytes;
    });
  }

  static Variant<Sum> variant(Options options) {
    options.scratch_bytes = scratch_bytes;
    options.same_bits = kAlwaysSameBits;
    return {options, SumOfRuns{}};
  }
};

}  // namespace ulpgate::gpu::ULPGATE_BUILD
