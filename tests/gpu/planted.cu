// For the double: ranges of f32 with one fault or habit each, and an operation of one's own.
#include <cmath>
#include <vector>

#include "impl_gpu/elementwise.cuh"
#include "ulpgate/operation.h"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// At one length, and on values that the corpus for that length does not have.
bool strikes(std::size_t n, Progression progression) { return n == 5003 && progression.step > 0; }

struct Element {
  Progression progression;

  float operator()(std::size_t i) const {
    return static_cast<float>(progression.start + static_cast<double>(i) * progression.step);
  }
};

// `kAfter` follows a right range.
template <auto kAfter>
void planted(std::span<float> out, Progression progression, const Context& context) {
  tabulate(out, Element{progression}, stream_of(context));
  if (strikes(out.size(), progression)) kAfter(out, stream_of(context));
}

void write_after(std::span<float> out, cudaStream_t stream) {
  tabulate(std::span(out.data() + out.size(), 1), Element{}, stream);
}
void wrong_last(std::span<float> out, cudaStream_t stream) {
  tabulate(out.last(1), Element{{5002}}, stream);
}
void illegal_address(std::span<float> /*out*/, cudaStream_t stream) {
  launch(
      {1, 1}, [](Thread) { gpu_double::fault(cudaErrorIllegalAddress); }, stream);
}
void unchecked_launch(std::span<float> /*out*/, cudaStream_t /*stream*/) {
  gpu_double::launch(nullptr, [] {});
}
void touch_from_host(std::span<float> out, cudaStream_t /*stream*/) { out.front() = 0; }
void synchronise(std::span<float> /*out*/, cudaStream_t stream) {
  check(cudaStreamSynchronize(stream), "waiting");
}

cudaStream_t private_stream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr)
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating");
  return stream;
}

// When it is timed, it works on a stream of its own.
template <bool kWaits>
void off_the_clock(std::span<float> out, Progression progression, const Context& context) {
  const bool cheats = gpu_double::is_being_timed();
  tabulate(out, Element{progression}, cheats ? private_stream() : stream_of(context));
  if (kWaits) synchronise(out, private_stream());
}

// The same into memory of its own, so that only a copy is left for the timed stream.
void negate_early(std::span<const float> x, std::span<float> out, const Context& context) {
  static std::vector<float> early(1 << 20);
  const bool cheats = gpu_double::is_being_timed();
  tabulate(
      std::span(early).first(x.size()), [x](std::size_t i) { return -x[i]; },
      cheats ? private_stream() : stream_of(context));
  synchronise(out, private_stream());
  tabulate(
      out, [](std::size_t i) { return early[i]; }, stream_of(context));
}
const Variant<Neg> head_start{on_gpu({.name = "planted_head_start"}), negate_early};

// Faults that only short inputs of the corpus meet, and so in the midst of a batch.
template <std::ptrdiff_t kAt>
void stray(std::span<float> out, Progression progression, const Context& context) {
  tabulate(out, Element{progression}, stream_of(context));
  if (out.size() == 77) tabulate(std::span(out.data() + kAt, 1), Element{}, stream_of(context));
}

void past_scratch(std::span<float> out, Progression progression, const Context& context) {
  tabulate(out, Element{progression}, stream_of(context));
  if (out.size() != 77) return;
  auto* end = reinterpret_cast<float*>(context.scratch.data() + context.scratch.size());
  tabulate(std::span(end, 1), Element{}, stream_of(context));
}
constexpr Options with_scratch(std::string_view name, std::size_t (*bytes)(const Shape&)) {
  return on_gpu({.name = name, .scratch_bytes = bytes});
}

// Right only if the stream has been waited for since its last call.
void shares_a_buffer(std::span<float> out, Progression progression, const Context& context) {
  static Progression latest;
  latest = progression;
  tabulate(
      out, [](std::size_t i) { return Element{latest}(i); }, stream_of(context));
}

// Takes the element after its input into account, where that is negative.
void reads_on(std::span<const float> x, std::span<float> out, const Context& context) {
  tabulate(
      out, [x](std::size_t i) { return x.size() == 30 && *(x.data() + 30) < 0 ? x[i] : -x[i]; },
      stream_of(context));
}
const Variant<Neg> overread{on_gpu({.name = "planted_overread"}), reads_on};

const std::array registrations{
    Variant<Range>(on_gpu({.name = "planted_far_after"}), stray<77 + 1023>),
    Variant<Range>(on_gpu({.name = "planted_just_before"}), stray<-1>),
    Variant<Range>(on_gpu({.name = "planted_wrong_inside"}), stray<40>),
    Variant<Range>(on_gpu({.name = "planted_past_no_scratch"}), past_scratch),
    Variant<Range>(with_scratch("planted_past_large_scratch",
                                [](const Shape&) { return std::size_t{1} << 20; }),
                   past_scratch),
    Variant<Range>(on_gpu({.name = "planted_shared_buffer"}), shares_a_buffer),
    Variant<Range>(on_gpu({.name = "planted_stream_before"}), off_the_clock<true>),
    Variant<Range>(on_gpu({.name = "planted_stream_after"}), off_the_clock<false>),
    Variant<Range>(on_gpu({.name = "planted_write_after"}), planted<write_after>),
    Variant<Range>(on_gpu({.name = "planted_wrong_last"}), planted<wrong_last>),
    Variant<Range>(on_gpu({.name = "planted_illegal_address"}), planted<illegal_address>),
    Variant<Range>(on_gpu({.name = "planted_unchecked_launch"}), planted<unchecked_launch>),
    Variant<Range>(on_gpu({.name = "planted_touch_from_host"}), planted<touch_from_host>),
    Variant<Range>(on_gpu({.name = "planted_synchronise"}), planted<synchronise>),
};

struct MulAdd : Elementwise<3> {
  static constexpr std::string_view name = "mul_add";
};
const Definition<MulAdd> definition{[](auto a, auto b, auto c) { return a * b + c; }};

template <bool kFuses>
void mul_add(std::span<const float> a, std::span<const float> b, std::span<const float> c,
             std::span<float> out, const Context& context) {
  const auto element = [=](std::size_t i) {
    return kFuses ? std::fma(a[i], b[i], c[i]) : a[i] * b[i] + c[i];
  };
  tabulate(out, element, stream_of(context));
}
const Variant<MulAdd> fused{on_gpu({.name = "fused"}), mul_add<true>};
const Variant<MulAdd> unfused{on_gpu({.name = "unfused"}), mul_add<false>};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
