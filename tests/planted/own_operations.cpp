// Operations as a user defines them, with nothing but the installed header.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <string>

#include "ulpgate/operation.h"

namespace own {
namespace {

using ulpgate::Context;
using ulpgate::Definition;
using ulpgate::Real;
using ulpgate::Variant;

template <std::size_t kSize>
struct Name {
  constexpr Name(const char (&text)[kSize]) {  // NOLINT(modernize-avoid-c-arrays): a literal
    std::copy_n(text, kSize, letters.begin());
  }
  std::array<char, kSize> letters{};
};

template <Name kName, std::size_t kOperands = 1>
struct Op : ulpgate::Elementwise<kOperands> {
  static constexpr std::string_view name = kName.letters.data();
};

template <class T, class Formula>
auto each(Formula formula) {
  return [formula](std::span<const T> x, std::span<T> out, const Context&) {
    for (std::size_t i = 0; i < x.size(); ++i) out[i] = formula(x[i]);
  };
}

float wide_exp(float x) { return static_cast<float>(std::exp(double{x})); }

// Moves the result for 1 by so many ulps.
auto exp_off_by(std::uint32_t ulps) {
  return each<float>([ulps](float x) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(wide_exp(x)) + (x == 1 ? ulps : 0));
  });
}

using Exp = Op<"own_exp">;
const Definition<Exp> exp_definition{[](auto x) { return exp(x); }, {.ulps = 2}};
[[maybe_unused]] const std::array exp_kernels{
    Variant<Exp>({.name = "wide"}, each<float>(wide_exp)),
    Variant<Exp>({.name = "wide"}, each<double>([](double x) { return std::exp(x); })),
    Variant<Exp>({.name = "one_off"}, exp_off_by(1)),
    Variant<Exp>({.name = "three_off"}, exp_off_by(3)),
    Variant<Exp>({.name = "clamped"},
                 each<float>([](float x) { return wide_exp(std::min(x, 88.F)); })),
    Variant<Exp>({.name = "flushing"},
                 each<float>([](float x) { return x < -87.34F ? 0 : wide_exp(x); }))};

// Exact, and on 16 bits, which are few enough to try them all.
using Twice = Op<"twice">;
ulpgate::bf16 doubled(ulpgate::bf16 x) {
  const float sum = 2 * std::bit_cast<float>(std::uint32_t{x.bits} << 16);
  return {static_cast<std::uint16_t>(std::bit_cast<std::uint32_t>(sum) >> 16)};
}
const Definition<Twice> twice_definition{[](double x) { return 2 * x; }};
const Variant<Twice> twice_kernel{{.name = "widened"}, each<ulpgate::bf16>(doubled)};

using Hypot = Op<"own_hypot", 2>;
const Definition<Hypot> hypot_definition{
    [](const Real& x, const Real& y) { return sqrt(x * x + y * y); }, {.ulps = 2}};
template <class Wide>
void hypot_in(std::span<const float> x, std::span<const float> y, std::span<float> out,
              const Context& /*context*/) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    out[i] = static_cast<float>(std::sqrt(Wide{x[i]} * x[i] + Wide{y[i]} * y[i]));
  }
}
const Variant<Hypot> wide_hypot{{.name = "wide"}, hypot_in<double>};
const Variant<Hypot> narrow_hypot{{.name = "narrow"}, hypot_in<float>};

// Each of Real's functions, and formulas that cancel. The first operand chooses; a test holds the
// references against mpmath, so the list there is in the same order.
Real chosen_function(const Real& choice, const Real& x, const Real& y) {
  using Formula = Real (*)(const Real&, const Real&);
  using R = const Real&;
  static constexpr std::array<Formula, 27> kFormulas{
      [](R a, R b) { return a + b; },
      [](R a, R b) { return a - b; },
      [](R a, R b) { return a * b; },
      [](R a, R b) { return a / b; },
      [](R a, R b) { return pow(abs(a), b); },
      [](R a, R) { return sqrt(abs(a)); },
      [](R a, R) { return cbrt(a); },
      [](R a, R) { return exp(a); },
      [](R a, R) { return exp2(a); },
      [](R a, R) { return expm1(a); },
      [](R a, R) { return log(abs(a)); },
      [](R a, R) { return log2(abs(a)); },
      [](R a, R) { return log1p(abs(a)); },
      [](R a, R) { return sin(a); },
      [](R a, R) { return cos(a); },
      [](R a, R) { return atan(a); },
      [](R a, R) { return tanh(a); },
      [](R a, R) { return erf(a); },
      [](R a, R) { return erfc(a); },
      [](R a, R) { return exp(a) - 1 - a; },
      [](R a, R) { return (1 - cos(a)) / (a * a); },
      [](R a, R b) { return (a + b) - a; },
      [](R a, R b) { return sin(a * b); },
      [](R a, R) { return a / 3 * (1 + erf(a / sqrt(Real(2)))); },
      [](R a, R) { return cos(a / Real::pi()); },
      [](R a, R b) { return a * a / a < a + b ? a : -b; },
      [](R a, R b) { return signbit(a + b - a) || isnan(log(a)) ? a : b; }};
  for (std::size_t i = 0; i < kFormulas.size(); ++i) {
    if (choice == static_cast<double>(i)) return kFormulas[i](x, y);
  }
  return 0;
}
const Definition<Op<"chosen_function", 3>> chosen_definition{chosen_function};

// Mistakes that must be named, all but the last at start-up.
bool make_mistake(const std::string& mistake) {
  const auto same = [](const Real& x) { return x; };
  const auto copy = each<double>([](double x) { return x; });
  if (mistake == "taken") Definition<Op<"neg">>{same};
  if (mistake == "twice") Definition<Exp>{same};
  if (mistake == "capitals") Definition<Op<"Cube">>{same};
  if (mistake == "bound") Definition<Op<"cube">>{same, {.ulps = -1}};
  if (mistake == "undefined") Variant<Op<"cube">>({.name = "mine"}, copy);
  if (mistake == "imprecise") Variant<Twice>({.name = "mine"}, copy);
  if (mistake == "endless") {
    Definition<Op<"cube">>{[](const Real&) -> Real {
      while (true) pause();
    }};
    Variant<Op<"cube">>({.name = "mine"}, copy);
  }
  return true;
}
const char* const kMistake = std::getenv("PLANTED_MISTAKE");
[[maybe_unused]] const bool kMistaken = kMistake != nullptr && make_mistake(kMistake);

}  // namespace
}  // namespace own
