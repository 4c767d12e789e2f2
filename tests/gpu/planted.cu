// For the double: ranges of f32 with one fault or habit each, and an operation of one's own.
#include <cmath>

#include "impl_gpu/elementwise.cuh"
#include "ulpgate/operation.h"

namespace ulpgate::gpu::ULPGATE_BUILD {
namespace {

// The edge corpus has no such length.
constexpr std::size_t kFaultyLength = 5003;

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
  if (out.size() == kFaultyLength) kAfter(out, stream_of(context));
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

const std::array registrations{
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
