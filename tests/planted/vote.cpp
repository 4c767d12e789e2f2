// An operation with three operands, a parameter and two outputs, and its kernels. Each bit of `out`
// is that of the majority of a, b and c. `dissent` counts the bits that they disagree on, up to
// `cap`.
#include <bit>

#include "validate/ops/elementwise.h"

namespace ulpgate {
namespace {

struct Vote {
  static constexpr std::string_view name = "vote";
  using Forms = detail::TypeList<detail::Form<float>>;

  template <class T, class>
  static auto arguments(const detail::Call& call) {
    return std::tuple{call, static_cast<int>(call.parameters[0])};
  }
  template <bool kFits>
  static void require() {
    static_assert(kFits);
  }
};

class VoteOperation final : public ElementwiseOperation {
 public:
  VoteOperation()
      : ElementwiseOperation({.name = std::string(Vote::name),
                              .types = types_of(Vote::Forms{}),
                              .inputs = {{"a"}, {"b"}, {"c"}},
                              .outputs = {{kMainOutput}, {"dissent", Dtype::u8}},
                              .parameters = {{.name = "cap",
                                              .kind = ParameterKind::count,
                                              .role = Role::varied,
                                              .help = "The most dissent that vote counts",
                                              .values = {3, 32},
                                              .defaults = {32}}},
                              .families = {"normal", "bits"},
                              .elementwise = true}) {}

  [[nodiscard]] std::vector<Problem> preset(Preset /*preset*/) const override {
    return {entry(types.front(), "bits", 12, {32})};
  }

  [[nodiscard]] Judges make_judges(const Problem& problem,
                                   const Operands& operands) const override {
    const auto votes = [&](std::size_t i) {
      return std::array{operands[0].values[i], operands[1].values[i], operands[2].values[i]};
    };
    const auto majority = [&](std::size_t i) {
      const auto [a, b, c] = votes(i);
      return (a + b + c - (a ^ b ^ c)) / 2;
    };
    const auto dissent = [&, cap = problem.value_of("cap")](std::size_t i) {
      const auto [a, b, c] = votes(i);
      return std::min<double>(std::popcount(a | b | c) - std::popcount(a & b & c), cap);
    };
    return judges(make_exact_judge(operands, Array::tabulate(Dtype::f32, problem.n, majority)),
                  make_exact_judge(operands, Array::tabulate(Dtype::u8, problem.n, dissent)));
  }
};

void vote(const detail::Call& call, int cap) {
  const auto a = call.input<std::uint32_t>(0);
  const auto b = call.input<std::uint32_t>(1);
  const auto c = call.input<std::uint32_t>(2);
  for (std::size_t i = 0; i < a.size(); ++i) {
    call.output<std::uint32_t>(0)[i] = (a[i] & b[i]) | (c[i] & (a[i] | b[i]));
    const int differing = std::popcount((a[i] ^ b[i]) | (b[i] ^ c[i]));
    call.output<std::uint8_t>(1)[i] = static_cast<std::uint8_t>(std::min(differing, cap));
  }
}

std::size_t a_byte_for_each_of_cap(const Shape& shape) {
  return static_cast<std::size_t>(shape.parameter("cap").value());
}

void cap_by_scratch(const detail::Call& call, int /*cap*/) {
  vote(call, static_cast<int>(call.context.scratch.size()));
}

void no_cap(const detail::Call& call, int /*cap*/) { vote(call, 32); }

void last_dissent_unwritten(const detail::Call& call, int cap) {
  if (call.outputs[1].empty()) return;
  const std::byte before = call.outputs[1].back();
  vote(call, cap);
  call.outputs[1].back() = before;
}

void past_the_dissent(const detail::Call& call, int cap) {
  vote(call, cap);
  *std::to_address(call.outputs[1].end()) = std::byte{0};
}

void third_changed(const detail::Call& call, int cap) {
  vote(call, cap);
  if (!call.inputs[2].empty()) const_cast<std::byte&>(call.inputs[2].front()) ^= std::byte{1};
}

const OperationRegistration vote_operation{500, std::make_unique<VoteOperation>()};

[[maybe_unused]] const std::array vote_kernels{
    Variant<Vote>({.name = "plain"}, vote),
    Variant<Vote>({.name = "cap_by_scratch", .scratch_bytes = a_byte_for_each_of_cap},
                  cap_by_scratch),
    Variant<Vote>({.name = "no_cap"}, no_cap),
    Variant<Vote>({.name = "last_dissent_unwritten"}, last_dissent_unwritten),
    Variant<Vote>({.name = "past_the_dissent"}, past_the_dissent),
    Variant<Vote>({.name = "third_changed"}, third_changed)};

}  // namespace
}  // namespace ulpgate
