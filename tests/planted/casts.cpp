// Casts from f32 to i32 that are right but for one fault.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "impl_common/casts.h"
#include "planted.h"

namespace ulpgate::planted {
namespace {

using In = std::span<const float>;
using Out = std::span<std::int32_t>;

void right_cast(In x, Out out) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = branchless_cast<std::int32_t>(x[i]);
}

// `faulty` runs in place of the right cast.
bool plant_instead(Options options, void (*faulty)(In, Out, const Context&)) {
  return plant<Cast>(options, [faulty](auto strikes) {
    return [faulty, strikes](In x, Out out, const Context& context) {
      strikes(x.size()) ? faulty(x, out, context) : right_cast(x, out);
    };
  });
}

// `kSpoil` runs after it.
template <auto kSpoil>
bool plant_after(Options options) {
  return plant_instead(options, [](In x, Out out, const Context& context) {
    right_cast(x, out);
    kSpoil(x, out, context);
  });
}

void flip_first(In, Out out, const Context&) { out.front() ^= 1; }
void flip_middle(In, Out out, const Context&) { out[out.size() / 2] ^= 1 << 17; }
void flip_last(In, Out out, const Context&) { out.back() ^= 1 << 30; }
void write_before(In, Out out, const Context&) { *(out.data() - 1) = 0; }
void write_after(In, Out out, const Context&) { *(out.data() + out.size()) = 0; }
void write_far_after(In, Out out, const Context&) { *(out.data() + out.size() + 300'000) = 0; }
void write_after_scratch(In, Out, const Context& context) {
  *(context.scratch.data() + context.scratch.size()) = std::byte{0};
}
// What a copy that runs one element too far does.
void copy_guard(In x, Out out, const Context&) {
  *(out.data() + out.size()) = std::bit_cast<std::int32_t>(*(x.data() + x.size()));
}
void change_input(In x, Out, const Context&) { const_cast<float&>(x.back()) = -x.back(); }
void crash(In, Out, const Context&) { std::raise(SIGSEGV); }
void quit(In, Out, const Context&) { _exit(0); }
void throw_error(In, Out, const Context&) { throw std::runtime_error("planted"); }
void hang(In, Out, const Context&) {
  while (true) pause();
}
void chatter(In x, Out, const Context&) {
  if (x.size() == kLateLength) std::puts("a kernel's own output");
}

void skip_tail(In x, Out out, const Context&) { right_cast(x, out.first(out.size() - 1)); }

// Relies on the output still holding the last call's answer.
void first_call_only(In x, Out out, const Context&) {
  static std::pair<const float*, std::size_t> last;
  if (std::exchange(last, {x.data(), x.size()}) != std::pair(x.data(), x.size()))
    right_cast(x, out);
}

// Relies on the scratch memory doing so.
void cache_in_scratch(In x, Out out, const Context& context) {
  const Out cache(reinterpret_cast<std::int32_t*>(context.scratch.data()), out.size());
  first_call_only(x, cache, context);
  std::copy(cache.begin(), cache.end(), out.begin());
}

void crash_when_timed(In, Out, const Context&) {
  static int calls = 0;
  if (++calls == 3) std::raise(SIGSEGV);
}

// Of the workers that run in this folder.
bool is_first_worker() {
  static const bool is_first = std::filesystem::create_directory("first_worker");
  return is_first;
}
void flip_in_round_two(In, Out out, const Context&) {
  if (!is_first_worker()) out.front() ^= 1;
}
void die_once(In, Out, const Context&) {
  if (is_first_worker()) std::raise(SIGKILL);
}
void flip_if_nan(In x, Out out, const Context&) {
  if (std::any_of(x.begin(), x.end(), [](float value) { return std::isnan(value); })) out[0] ^= 1;
}

void assume_alignment(In x, Out out, const Context&) {
  right_cast(x, out);
  if (reinterpret_cast<std::uintptr_t>(x.data()) % 16 != 0 && !out.empty()) out.front() ^= 1;
}

std::size_t as_output(const Shape& shape) { return shape.n * sizeof(std::int32_t); }

const Variant<Cast> unsupported{
    {.name = "unsupported", .is_supported = [](Types) { return false; }}, crash};
const Variant<Cast> hang_in_scratch{{.name = "hang_in_scratch_bytes",
                                     .scratch_bytes = [](const Shape&) -> std::size_t {
                                       while (true) pause();
                                     }},
                                    crash};
const Variant<Cast> hang_in_support{{.name = "hang_in_is_supported",
                                     .is_supported = [](Types) -> bool {
                                       while (true) pause();
                                     }},
                                    crash};
const Variant<Cast> unaligned{{.name = "needs_alignment"}, assume_alignment};

[[maybe_unused]] const std::array planted_casts{
    plant_after<flip_first>({.name = "bit_first"}),
    plant_after<flip_middle>({.name = "bit_middle"}),
    plant_after<flip_last>({.name = "bit_last"}),
    plant_after<write_before>({.name = "write_before"}),
    plant_after<write_after>({.name = "write_after"}),
    plant_after<write_far_after>({.name = "write_far_after"}),
    plant_after<write_after_scratch>({.name = "write_after_scratch", .scratch_bytes = as_output}),
    plant_after<copy_guard>({.name = "copy_guard"}),
    plant_after<change_input>({.name = "change_input"}),
    plant_after<crash>({.name = "crash"}),
    plant_after<crash_when_timed>({.name = "crash_when_timed"}),
    plant_after<quit>({.name = "quit"}),
    plant_after<throw_error>({.name = "throw"}),
    plant_after<hang>({.name = "hang"}),
    plant_after<chatter>({.name = "chatter"}),
    plant_after<flip_first>({.name = "excused_bit", .caveat = "It flips a bit."}),
    plant_after<crash>({.name = "excused_crash", .caveat = "It crashes.", .is_built_in = false}),
    plant_after<crash>({.name = "built_in_crash", .caveat = "It crashes."}),
    plant_after<write_after>({.name = "built_in_write", .caveat = "It writes too far."}),
    plant_after<flip_first>(
        {.name = "excused_with_ftz", .caveat = "It flips a bit.", .caveat_ftz = Ftz::on}),
    plant_after<flip_in_round_two>({.name = "second_round"}),
    plant_after<flip_if_nan>({.name = "bit_if_nan"}),
    plant_after<die_once>({.name = "killed_once"}),
    plant_instead({.name = "unwritten_tail"}, skip_tail),
    plant_instead({.name = "first_call_only"}, first_call_only),
    plant_instead({.name = "cache_in_scratch", .scratch_bytes = as_output}, cache_in_scratch),
};

}  // namespace
}  // namespace ulpgate::planted
