// A running sum. Each thread's chunk starts from a multiplied value.
#include "impl_common/rounding.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

template <class T>
void accumulate(std::span<T> out, Progression progression, const Context& context) {
  using Compute = ComputeOf<T>;
  const auto start = static_cast<Compute>(progression.start);
  const auto step = static_cast<Compute>(progression.step);
  const auto loop = [step](std::span<T> part, Compute sum) {
    for (T& element : part) {
      element = narrow<T>(sum);
      sum += step;
    }
  };
  for_each_chunk(out.size(), context.threads, [&](Chunk chunk) {
    run_on_best_isa(loop, chunk.of(out), start + static_cast<Compute>(chunk.begin) * step);
  });
}

const Variant<Range> registration{
    {.name = "accumulate",
     .threaded = true,
     .caveat = "Its rounding errors add up, so it drifts unless every partial sum is exact."},
    [](auto... args) { accumulate(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
