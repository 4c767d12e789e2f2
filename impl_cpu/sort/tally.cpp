#include "impl_cpu/sort/tally.h"

#include <atomic>
#include <vector>

#include "impl_cpu/sort/radix_sort.h"
#include "impl_cpu/sort/runs.h"
#include "impl_cpu/sort/tally_plan.h"
#include "impl_cpu/sort/tally_table.h"
#include "impl_cpu/sort/through_keys.h"

namespace ulpgate::cpu {
namespace {

// Shorter inputs do not repay the sample.
constexpr std::size_t kShortestTallied = std::size_t{1} << 13;

// For all that the tally keeps while it sorts the rest. The tables lie in that sort's memory.
template <class Bits>
struct RunMemory {
  RunMemory(Carver& memory, std::size_t most_runs)
      : values(memory.take<Bits>(most_runs)),
        counted(memory.take<std::size_t>(most_runs + 1)),
        ends(memory.take<std::size_t>(2 * most_runs + 1)) {}

  std::span<Bits> values;
  // How many counted elements precede each run.
  std::span<std::size_t> counted;
  // A part of the rest, which may be empty, lies before each run and after the last.
  std::span<std::size_t> ends;
};

std::size_t most_runs(std::size_t n, int threads) {
  return kMostSieved + std::min(n / 4, worker_count(n, threads) * kMostSlots) / 2;
}

template <class Bits>
class Tally {
 public:
  // The values that are not counted gather in `out`, and are sorted into the scratch memory.
  Tally(TallyPlan<Bits> plan, std::span<Bits> out, KeyCodec<Bits> codec, const Context& context)
      : plan_(std::move(plan)),
        out_(out),
        codec_(codec),
        threads_(context.threads),
        memory_(context.scratch),
        runs_(memory_, most_runs(out.size(), threads_)) {
    Carver memory = memory_;
    while (plan_.slots > 0 && tables_.size() < worker_count(out.size(), plan_.threads)) {
      const auto slots = memory.take<typename TallyTable<Bits>::Slot>(plan_.slots);
      tables_.emplace_back(slots, memory.take<Bits>(plan_.most_values));
    }
  }

  void sort(std::span<const Bits> x) {
    for_each_worker(x.size(), plan_.threads, [&](Chunk chunk) {
      run_on_best_isa([&] { count(chunk.of(x), chunk.index); });
    });
    order_the_runs();
    write(sort_the_rest());
  }

 private:
  void count(std::span<const Bits> x, std::size_t worker) {
    const auto sieve = split_steps<Bits>().sieve;
    constexpr std::size_t kStep = 4 * kStretch;
    std::array<Bits, 2 * kStep> rest;
    std::size_t held = 0;
    const auto pass_on = [&] {
      std::copy_n(rest.data(), held, out_.data() + rest_count_.fetch_add(held));
      held = 0;
    };
    std::array<std::size_t, kMostSieved> heavy_counts{};
    if (!tables_.empty()) tables_[worker].clear();
    for (std::size_t begin = 0; begin < x.size(); begin += kStep) {
      std::span<const Bits> left = x.subspan(begin, std::min(kStep, x.size() - begin));
      Bits* const to = &rest[held];
      if (!plan_.heavy.empty()) left = {to, sieve(left, plan_.heavy, heavy_counts.data(), to)};
      if (!tables_.empty() && tables_[worker].is_useful())
        left = {to, tables_[worker].count(left, to)};
      if (left.data() != to) std::ranges::copy(left, to);
      held += left.size();
      if (held > kStep) pass_on();
    }
    pass_on();
    for (std::size_t i = 0; i < plan_.heavy.size(); ++i) heavy_counts_[i] += heavy_counts[i];
  }

  void order_the_runs() {
    auto end = std::ranges::copy(plan_.heavy, runs_.values.begin()).out;
    for (const TallyTable<Bits>& table : tables_) end = std::ranges::copy(table.values(), end).out;
    std::span<Bits>& values = runs_.values = {runs_.values.begin(), end};
    map_elements(values, values, 1, [codec = codec_](Bits bits) { return codec.encode(bits); });
    sort_in_place(values, {reinterpret_cast<Bits*>(runs_.ends.data()), values.size()});
    values = {values.begin(), std::unique(values.begin(), values.end())};
    runs_.counted[0] = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = codec_.decode(values[i]);
      runs_.counted[i + 1] = runs_.counted[i] + count_of(values[i]);
    }
  }

  [[nodiscard]] std::size_t count_of(Bits value) const {
    std::size_t total = 0;
    for (const TallyTable<Bits>& table : tables_) total += table.count_of(value);
    if (total > 0) return total;
    return heavy_counts_[static_cast<std::size_t>(std::ranges::find(plan_.heavy, value) -
                                                  plan_.heavy.begin())];
  }

  [[nodiscard]] std::span<const Bits> sort_the_rest() {
    const std::span<Bits> rest = out_.first(rest_count_);
    JobMemory<Bits> job = carve_job<RadixSort>(memory_, rest.size(), threads_, rest.data(), false);
    std::swap(job.first, job.second);
    sort_bits_in<RadixSort, Bits>(job, rest, job.first, codec_);
    return job.first;
  }

  void write(std::span<const Bits> rest) const {
    const std::size_t count = runs_.values.size();
    const std::span<std::size_t> ends = runs_.ends.first(2 * count + 1);
    ends.back() = out_.size();
    std::size_t passed = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const auto precedes = [&, key = codec_.encode(runs_.values[i])](std::size_t at) {
        return at < rest.size() && codec_.encode(rest[at]) < key;
      };
      if (precedes(passed)) {
        std::size_t step = 1;
        while (precedes(passed + step)) step *= 2;
        while ((step /= 2) > 0) passed += precedes(passed + step) ? step : 0;
        ++passed;
      }
      ends[2 * i] = passed + runs_.counted[i];
      ends[2 * i + 1] = passed + runs_.counted[i + 1];
    }
    const auto put = [runs = runs_, rest](std::size_t piece, std::size_t position,
                                          std::span<Bits> room, std::size_t length) {
      if (piece % 2 == 1) return fill_run(room, length, runs.values[piece / 2]);
      std::copy_n(&rest[position - runs.counted[piece / 2]], length, room.data());
    };
    write_runs(out_, ends, plan_.threads, put);
  }

  TallyPlan<Bits> plan_;
  std::span<Bits> out_;
  KeyCodec<Bits> codec_;
  int threads_;
  Carver memory_;
  RunMemory<Bits> runs_;
  std::array<std::atomic<std::size_t>, kMostSieved> heavy_counts_{};
  // One for each worker.
  std::vector<TallyTable<Bits>> tables_;
  std::atomic<std::size_t> rest_count_ = 0;
};

}  // namespace

std::size_t tally_bytes(const Shape& shape) {
  if (shape.n < kShortestTallied) return 0;
  Carver sizer;
  const RunMemory<std::uint64_t> runs(sizer, most_runs(shape.n, shape.threads));
  return sizer.used();
}

template <class Bits>
bool sort_by_tally(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
                   const Context& context) {
  if (x.size() < kShortestTallied) return false;
  TallyPlan<Bits> plan = plan_tally(x, threads_for_a_pass(x.size_bytes(), context.threads));
  if (plan.heavy.empty() && plan.slots == 0) return false;
  Tally<Bits>(std::move(plan), out, codec, context).sort(x);
  return true;
}

template bool sort_by_tally(std::span<const std::uint32_t>, std::span<std::uint32_t>,
                            KeyCodec<std::uint32_t>, const Context&);
template bool sort_by_tally(std::span<const std::uint64_t>, std::span<std::uint64_t>,
                            KeyCodec<std::uint64_t>, const Context&);

}  // namespace ulpgate::cpu
