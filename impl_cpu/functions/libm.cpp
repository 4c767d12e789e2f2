// The C library's scalar functions.
#include "impl_common/converts.h"
#include "impl_common/functions/by_library.h"
#include "impl_cpu/functions/glibc.h"
#include "impl_cpu/parallel.h"

namespace ulpgate::cpu {
namespace {

constexpr Options kLibm = stating(kUsualUlps, {.name = "libm", .source = "libm", .threaded = true});

template <class Op, class T>
void evaluate(std::span<T> out, const Context& context, auto... operands) {
  for_each_chunk(out.size(), context.threads, [&](Chunk chunk) {
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      out[i] = narrow<T>(ByLibrary<ComputeOf<T>>::of(Op{}, widen(operands[i])...));
    }
  });
}

const auto registrations = for_each_function([]<class Op>(Op op) {
  return Variant<Op>{with_glibcs_caveat(op, kLibm), [](auto x, auto out, const Context& context) {
                       evaluate<Op>(out, context, x);
                     }};
});

const Variant<WideLogaddexp> logaddexp{kLibm, [](auto x, auto y, auto out, const Context& context) {
                                         evaluate<WideLogaddexp>(out, context, x, y);
                                       }};

}  // namespace
}  // namespace ulpgate::cpu
