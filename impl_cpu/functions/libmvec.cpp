// glibc's vector functions, which GCC calls from a loop under -ffast-math. They are looked up when
// first needed, since which of them there are depends on its version.
#include <dlfcn.h>
#include <fmt/format.h>

#include "impl_cpu/functions/glibc.h"
#include "impl_cpu/parts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl_cpu/functions/libmvec.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl_cpu/functions/steps-inl.h"
#include "impl_cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::cpu::HWY_NAMESPACE {
namespace {

#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128

// Returns whether the library has the function. A part may be empty, to ask only that.
template <class T, class Op>
bool call_libmvec(const Part& part) {
  using Tag = hn::ScalableTag<ComputeOf<T>>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  static void* const symbol = [] {
    // The vector ABI has a letter for each width: SSE's, AVX2's and AVX-512's.
    const std::string name = fmt::format("_ZGV{}N{}v_{}{}", "bde"[sizeof(Vector) / 32], kLanes,
                                         Op::name, std::is_same_v<T, double> ? "" : "f");
    void* const library = dlopen("libmvec.so.1", RTLD_NOW);
    return library == nullptr ? nullptr : dlsym(library, name.c_str());
  }();
  if (symbol == nullptr) return false;
  const auto function = reinterpret_cast<decltype(Vector::raw) (*)(decltype(Vector::raw))>(symbol);
  map_long_steps<T, kLanes>(part, [function](const T* x, T* to) HWY_ATTR {
    store(Tag(), Vector{function(load(Tag(), x).raw)}, to);
  });
  return true;
}

#else

template <class T, class Op>
bool call_libmvec(const Part& /*part*/) {
  return false;
}

#endif

bool call_any_of_libmvec(std::string_view name, const Part& part) {
  bool has_it = false;
  with_form<Exp>(part.types, [&]<class T, class>() {
    if (name == Exp::name) has_it = call_libmvec<T, Exp>(part);
    if (name == Log::name) has_it = call_libmvec<T, Log>(part);
    if (name == Tanh::name) has_it = call_libmvec<T, Tanh>(part);
  });
  return has_it;
}

}  // namespace
}  // namespace ulpgate::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::cpu {

HWY_EXPORT(call_any_of_libmvec);

namespace {

template <class Op>
Variant<Op> libmvec() {
  const auto is_there = [](Types types) {
    const Part nothing{{types.dtype, types.dtype}, nullptr, nullptr, nullptr, 0, false};
    return HWY_DYNAMIC_DISPATCH(call_any_of_libmvec)(Op::name, nothing);
  };
  return {with_glibcs_caveat<Op>(
              {.name = "libmvec", .source = "libmvec", .threaded = true, .is_supported = is_there}),
          InParts{[](const Part& part) {
            HWY_DYNAMIC_DISPATCH(call_any_of_libmvec)
            (Op::name, part);
          }}};
}

const std::tuple registrations{libmvec<Exp>(), libmvec<Log>(), libmvec<Tanh>()};

}  // namespace
}  // namespace ulpgate::cpu
#endif
