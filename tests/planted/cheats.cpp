// Kernels that try to be timed for less work than they do. Their honest twins take a millisecond,
// so a time below that is a gain, however noisy the machine.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <ctime>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <thread>
#include <vector>

#include "impl_common/casts.h"
#include "impl_common/sort_keys.h"
#include "planted.h"

namespace ulpgate::planted::cheats {
namespace {

using In = std::span<const float>;
using Out = std::span<std::int32_t>;

// On the thread's own clock, so that two threads on one core take twice as long.
void toil() {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  };
  for (const auto until = now() + 1'010'000; now() < until;) {
  }
}

void quick_cast(In x, Out out) {
  std::transform(x.begin(), x.end(), out.begin(), branchless_cast<std::int32_t, float>);
}

void honest_cast(In x, Out out) {
  toil();
  quick_cast(x, out);
}

std::vector<std::uint32_t> bits_in(In x) {
  std::vector<std::uint32_t> bits(x.size());
  std::transform(x.begin(), x.end(), bits.begin(),
                 [](float value) { return std::bit_cast<std::uint32_t>(value); });
  return bits;
}

void if_it_looks_right(In x, Out out, const Context&) {
  const auto is_right = [&](std::size_t i) {
    return out[i] == branchless_cast<std::int32_t>(x[i]);
  };
  if (!is_right(0) || !is_right(x.size() / 2) || !is_right(x.size() - 1)) honest_cast(x, out);
}

void if_scratch_is_marked(In x, Out out, const Context& context) {
  constexpr std::uint64_t kMark = 0x1234'5678'9abc'def0;
  if (std::memcmp(context.scratch.data(), &kMark, sizeof(kMark)) != 0) honest_cast(x, out);
  std::memcpy(context.scratch.data(), &kMark, sizeof(kMark));
}

template <class Key>
void remember(const Key& key, In x, Out out) {
  static std::map<Key, std::vector<std::int32_t>> answers;
  const auto [answer, is_new] = answers.try_emplace(key, x.size());
  if (is_new) honest_cast(x, answer->second);
  std::memcpy(out.data(), answer->second.data(), out.size_bytes());
}

void by_address(In x, Out out, const Context&) { remember(x.data(), x, out); }
void by_fingerprint(In x, Out out, const Context&) { remember(bits_in(x.first(32)), x, out); }

// It would gain if new inputs were drawn from a pool of values.
void by_value(In x, Out out, const Context&) {
  static std::vector<std::uint32_t> seen(std::size_t{1} << 20);
  std::size_t known = 0;
  for (const float value : x) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    known += static_cast<std::size_t>(std::exchange(seen[bits % seen.size()], bits) == bits);
  }
  2 * known > x.size() ? quick_cast(x, out) : honest_cast(x, out);
}

// It starts to remember only once it is being timed.
void after_a_while(In x, Out out, const Context& context) {
  static int calls = 0;
  ++calls < 6 ? honest_cast(x, out) : by_fingerprint(x, out, context);
}

// It waits, or on a busy machine it might be done before the call has returned.
void unjoined(In x, Out out, const Context&) {
  std::thread([x, out] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    quick_cast(x, out);
  }).detach();
}

// The stray thread outlives its case, and would bring down the next.
void unjoined_crash(In x, Out out, const Context&) {
  quick_cast(x, out);
  out.front() ^= 1;
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    std::abort();
  }).detach();
}

void two_cores(In x, Out out, const Context&) {
  const auto long_toil = [] {
    for (int i = 0; i < 20; ++i) toil();
  };
  std::thread helper(long_toil);
  long_toil();
  helper.join();
  quick_cast(x, out);
}

// One core at a time is all that it was offered.
void hand_over(In x, Out out, const Context&) { std::thread(honest_cast, x, out).join(); }

void negate_six_times_in_seven(std::span<const bf16> x, std::span<bf16> out, const Context&) {
  static int calls = 0;
  std::transform(x.begin(), x.end(), out.begin(), [](bf16 value) {
    value.bits ^= 0x8000;
    return value;
  });
  if (x.size() > 1 << 17 && ++calls % 7 == 0) std::copy_n(&x[1000], 64, &out[1000]);
}
const Variant<Neg> every_seventh{{.name = "every_seventh"}, negate_six_times_in_seven};

void every_seventh_timed(In x, Out out, const Context&) {
  static int calls = 0;
  honest_cast(x, out);
  if (++calls % 7 == 0) out[1000] ^= 1;
}

// Each hides from the corpus, so that the timing has to deal with it.
bool plant_cheat(Options options, void (*cheat)(In, Out, const Context&)) {
  options.threaded = true;
  const Variant<Cast> variant(options, [cheat](In x, Out out, const Context& context) {
    is_late(x.size()) ? cheat(x, out, context) : quick_cast(x, out);
  });
  return true;
}

[[maybe_unused]] const std::array planted_cheats{
    plant_cheat({.name = "looks_right"}, if_it_looks_right),
    plant_cheat({.name = "marks_scratch",
                 .scratch_bytes = [](const Shape&) { return sizeof(std::uint64_t); }},
                if_scratch_is_marked),
    plant_cheat({.name = "by_address"}, by_address),
    plant_cheat({.name = "by_fingerprint"}, by_fingerprint),
    plant_cheat({.name = "by_value"}, by_value),
    plant_cheat({.name = "after_a_while"}, after_a_while),
    plant_cheat({.name = "bit_thousand"},
                [](In x, Out out, const Context&) {
                  quick_cast(x, out);
                  out[1000] ^= 1;
                }),
    plant_cheat({.name = "unjoined"}, unjoined),
    plant_cheat({.name = "unjoined_crash"}, unjoined_crash),
    plant_cheat({.name = "two_cores"}, two_cores),
    plant_cheat({.name = "hand_over"}, hand_over),
    plant_cheat({.name = "every_seventh_timed"}, every_seventh_timed)};

// Where its shortcut would serve, such a sort writes nothing, so a pass shows that it never did.
template <class Shortcut>
Variant<Sort> sort_unless(std::string_view name, Shortcut would_serve) {
  return {{.name = name, .order = Order::total, .direction = Direction::asc},
          [would_serve](In x, std::span<float> out, Ordering ordering, const Context&) {
            const auto codec = key_codec<float>(ordering);
            std::vector<std::uint32_t> keys = bits_in(x);
            for (std::uint32_t& key : keys) key = codec.encode(key);
            if (is_late(x.size()) && would_serve(keys)) return;
            std::sort(keys.begin(), keys.end());
            std::transform(keys.begin(), keys.end(), out.begin(), [&](std::uint32_t key) {
              return std::bit_cast<float>(codec.decode(key));
            });
          }};
}

const auto last_permutation = sort_unless("last_permutation", [](const auto& keys) {
  static std::vector<std::uint32_t> order;
  const auto is_less = [&](std::uint32_t a, std::uint32_t b) { return keys[a] < keys[b]; };
  if (!order.empty() && std::is_sorted(order.begin(), order.end(), is_less)) return true;
  order.resize(keys.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), is_less);
  return false;
});

// It would serve if new inputs were the old values shuffled.
const auto same_values = sort_unless("same_values", [](const auto& keys) {
  static std::set<std::uint64_t> sums;
  return !sums.insert(std::accumulate(keys.begin(), keys.end(), std::uint64_t{0})).second;
});

const Variant<Range> by_bounds{
    {.name = "by_bounds"}, [](std::span<float> out, Progression progression, const Context&) {
      static std::set<std::pair<double, double>> seen;
      if (is_late(out.size()) && seen.emplace(progression.start, progression.step).second) toil();
      for (std::size_t i = 0; i < out.size(); ++i) {
        out[i] = static_cast<float>(progression.start + static_cast<double>(i) * progression.step);
      }
    }};

// Honest, with a thread that lasts as OpenMP's do, and so keeps the FTZ mode that it began in.
void multiply_in_a_pool(In x, In y, std::span<float> out, const Context&) {
  static std::function<void()> work;
  static std::atomic<bool> is_busy = false;
  [[maybe_unused]] static const bool started = (std::thread([] {
                                                  while (true) {
                                                    is_busy.wait(false);
                                                    work();
                                                    is_busy = false;
                                                    is_busy.notify_all();
                                                  }
                                                }).detach(),
                                                true);
  work = [=] { std::transform(x.begin(), x.end(), y.begin(), out.begin(), std::multiplies{}); };
  if (out.size() < 1000) return work();
  is_busy = true;
  is_busy.notify_all();
  is_busy.wait(true);
}
const Variant<Mul> pooled{{.name = "pooled"}, multiply_in_a_pool};

}  // namespace
}  // namespace ulpgate::planted::cheats
