// glibc's vector functions, which GCC calls from a loop under -ffast-math, and SLEEF's. They are
// looked up when first needed, so that one that is absent is only skipped.
#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "impl_common/functions/family.h"
#include "impl_cpu/functions/glibc.h"
#include "impl_cpu/parts.h"
#include "impl_cpu/sleef.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/functions/loaded_libraries.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/functions/steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128

// The function takes a vector of this target, and returns one.
void call_on_vectors(void* symbol, const Part& part) {
  with_form<Exp>(part.types, [&]<class T, class>() {
    using Raw = decltype(hn::Vec<hn::ScalableTag<ComputeOf<T>>>::raw);
    const auto function = reinterpret_cast<Raw (*)(Raw)>(symbol);
    // One at a time, since no vector register survives a call.
    map_groups<T, 1>(
        part, [function](auto& x, const auto& /*y*/) HWY_ATTR { x[0].raw = function(x[0].raw); });
  });
}

// Its bytes, and SLEEF's name for the instruction set.
std::pair<std::size_t, const char*> describe_vector() {
  constexpr std::size_t kBytes = hn::MaxLanes(hn::ScalableTag<std::uint8_t>());
  return {kBytes, kBytes == 64             ? "avx512f"
                  : kBytes == 32           ? "avx2"
                  : HWY_TARGET == HWY_SSE4 ? "sse4"
                                           : "sse2"};
}

#else

void call_on_vectors(void* /*symbol*/, const Part& /*part*/) {}
std::pair<std::size_t, const char*> describe_vector() { return {0, ""}; }

#endif

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(call_on_vectors);
HWY_EXPORT(describe_vector);

namespace {

struct Wanted {
  std::string_view function;
  bool is_double;
  std::size_t bytes;
  const char* isa;

  [[nodiscard]] std::size_t lanes() const { return bytes / (is_double ? 8 : 4); }
};

void* symbol_in(const char* library, const std::string& name) {
  void* const opened = dlopen(library, RTLD_NOW);
  return opened == nullptr ? nullptr : dlsym(opened, name.c_str());
}

// The vector ABI has a letter for each width: SSE's, AVX2's and AVX-512's.
void* in_libmvec(const Wanted& wanted) {
  return symbol_in("libmvec.so.1",
                   fmt::format("_ZGV{}N{}v_{}{}", "bde"[wanted.bytes / 32], wanted.lanes(),
                               wanted.function, wanted.is_double ? "" : "f"));
}

template <int kTenthsOfAnUlp>
void* in_sleef(const Wanted& wanted) {
  return symbol_in(kSleefFile,
                   fmt::format("Sleef_{}{}{}_u{}{}", wanted.function, wanted.is_double ? 'd' : 'f',
                               wanted.lanes(), kTenthsOfAnUlp, wanted.isa));
}

// Null if there is none for the target in use. A call must not pay for a lookup.
template <class Op, auto kFind>
void* symbol_for(Types types) {
  const auto [bytes, isa] = HWY_DYNAMIC_DISPATCH(describe_vector)();
  const Wanted wanted{Op::name, types.dtype == Dtype::f64, bytes, isa};
  thread_local std::array<std::pair<const char*, void*>, 2> last;
  auto& [of_isa, symbol] = last.at(wanted.is_double);
  if (std::exchange(of_isa, isa) != isa) symbol = kFind(wanted);
  return symbol;
}

template <auto kFind, class Op>
Variant<Op> loaded(Op /*op*/, Options options) {
  options.threaded = true;
  options.is_supported = [](Types types) { return symbol_for<Op, kFind>(types) != nullptr; };
  return {options, InParts{[](const Part& part) {
            HWY_DYNAMIC_DISPATCH(call_on_vectors)(symbol_for<Op, kFind>(part.types), part);
          }}};
}

const auto of_glibc = for_each_function<ElementaryFunctions>([](auto op) {
  return loaded<in_libmvec>(
      op, with_glibcs_caveat(op, stating(kUsualUlps, {.name = "libmvec", .source = "libmvec"})));
});

constexpr Options kSleef = stating(1, {.name = "sleef", .source = "sleef"});
constexpr Options kLooserSleef = stating(3.5, {.name = "sleef_u35", .source = "sleef"});

constexpr Options kSleefsExp = stating(
    1, {.name = kSleef.name,
        .source = kSleef.source,
        .caveat = "Before version 3.8, it overflows a little early.",
        .caveat_applies = [](Types types) {
          return types.dtype == Dtype::f64 && strverscmp(sleef_version().c_str(), "3.8") < 0;
        }});

// It has no looser exp, and its tanh errs by a hair more than its name says.
const std::tuple of_sleef{
    loaded<in_sleef<10>>(Exp{}, kSleefsExp), loaded<in_sleef<10>>(Log{}, kSleef),
    loaded<in_sleef<10>>(Tanh{}, stating(1.01, kSleef)), loaded<in_sleef<35>>(Log{}, kLooserSleef),
    loaded<in_sleef<35>>(Tanh{}, kLooserSleef)};

}  // namespace
}  // namespace ulpgate::cpu
#endif
