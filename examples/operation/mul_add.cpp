// a * b + c, rounded once. The fused kernel passes, and the unfused one is refused.
#include <ulpgate/operation.h>

#include <cmath>

namespace {

using In = std::span<const float>;

struct MulAdd : ulpgate::Elementwise<3> {
  static constexpr std::string_view name = "mul_add";
};
const ulpgate::Definition<MulAdd> definition{[](auto a, auto b, auto c) { return a * b + c; }};

void fused(In a, In b, In c, std::span<float> out, const ulpgate::Context&) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::fma(a[i], b[i], c[i]);
}

void unfused(In a, In b, In c, std::span<float> out, const ulpgate::Context&) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = a[i] * b[i] + c[i];
}

const ulpgate::Variant<MulAdd> right{{.name = "fused"}, fused};
const ulpgate::Variant<MulAdd> wrong{{.name = "unfused"}, unfused};

}  // namespace
