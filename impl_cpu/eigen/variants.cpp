// Eigen's LinSpaced and cast, one chunk per thread.
#include "impl_cpu/cast/hardware_cast.h"
#include "impl_cpu/eigen/loops.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T, class Use>
void with_best_loops(const Use& use) {
#ifdef __x86_64__
  if (best_isa() != Isa::baseline) return use(EigenLoops<Isa::avx2, T>{});
#endif
  use(EigenLoops<Isa::baseline, T>{});
}

template <class T>
void linspaced(std::span<T> out, Progression progression, const Context& context) {
  for_each_chunk(out.size(), context.threads, [&](Chunk chunk) {
    with_best_loops<T>([&]<class Loops>(Loops) { Loops::linspaced(out, progression, chunk); });
  });
}

template <class T, class To>
void cast(std::span<const T> x, std::span<To> out, const Context& context) {
  for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
    with_best_loops<T>([&]<class Loops>(Loops) { Loops::cast(chunk.of(x), chunk.of(out)); });
  });
}

const Variant<Range> range_registration{
    {.name = "eigen_linspaced",
     .source = "eigen",
     .threaded = true,
     .caveat = "It recomputes the step from the two ends, which can break the error bound."},
    [](auto... args) { linspaced(args...); }};

const Variant<Cast> cast_registration{
    {.name = "eigen_cast",
     .source = "eigen",
     .threaded = true,
     .caveat = "NaN and values out of range give whatever the hardware gives.",
     .caveat_applies = hardware_cast_is_wrong},
    [](auto... args) { cast(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
