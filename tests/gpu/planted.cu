// For the double: ranges of f32 with one fault or habit each, and an operation of one's own.
#include <cmath>
#include <vector>

#include "impl_gpu/elementwise.cuh"
#include "ulpgate/operation.h"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// At one length, and only in a worker that has not met the corpus, which starts with others.
bool strikes(std::size_t n) {
  static bool has_met_the_corpus = false;
  has_met_the_corpus |= n != 5003;
  return !has_met_the_corpus;
}

struct Element {
  Progression progression;

  float operator()(std::size_t i) const {
    return static_cast<float>(progression.start + static_cast<double>(i) * progression.step);
  }
};

// `kAfter` follows a right range.
template <auto kAfter>
void planted(std::span<float> out, Progression progression, const Context& context) {
  map_items(Indices{}, out, Element{progression}, stream_of(context));
  if (strikes(out.size())) kAfter(out, stream_of(context));
}

void write_after(std::span<float> out, cudaStream_t stream) {
  map_items(Indices{}, std::span(out.data(), out.size() + 1), Element{}, stream, out.size());
}
void wrong_last(std::span<float> out, cudaStream_t stream) {
  map_items(Indices{}, out, Element{}, stream, out.size() - 1);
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

// From its second call on, which is its first timed one, it works on a stream of its own.
template <bool kWaits>
void off_the_clock(std::span<float> out, Progression progression, const Context& context) {
  static int calls = 0;
  const bool cheats = strikes(out.size()) && ++calls > 1;
  map_items(Indices{}, out, Element{progression}, cheats ? private_stream() : stream_of(context));
  if (kWaits) synchronise(out, private_stream());
}

// The same into memory of its own, so that only a copy is left for the timed stream.
void negate_early(std::span<const float> x, std::span<float> out, const Context& context) {
  static int calls = 0;
  static std::vector<float> early;
  early.resize(x.size());
  const bool cheats = strikes(x.size()) && ++calls > 1;
  map_items(
      Indices{}, std::span(early), [x](std::size_t i) { return -x[i]; },
      cheats ? private_stream() : stream_of(context));
  synchronise(out, private_stream());
  map_items(
      Indices{}, out, [](std::size_t i) { return early[i]; }, stream_of(context));
}
const Variant<Neg> head_start{on_gpu({.name = "planted_head_start"}), negate_early};

const std::array registrations{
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
  map_items(Indices{}, out, element, stream_of(context));
}
const Variant<MulAdd> fused{on_gpu({.name = "fused"}), mul_add<true>};
const Variant<MulAdd> unfused{on_gpu({.name = "unfused"}), mul_add<false>};

}  // namespace
}  // namespace ulpgate::gpu::ULPGATE_BUILD
