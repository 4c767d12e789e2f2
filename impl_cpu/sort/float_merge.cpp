// Merge sort that compares with float instructions, with the usual care for NaN.
#include "impl_common/compare.h"
#include "impl_common/rounding.h"
#include "impl_cpu/sort/merge_sort.h"

namespace ulpgate::cpu {
namespace {

// `value_of` gives the float that an item is compared by.
template <class Item, class ValueOf>
std::span<Item> merge_by_value(SortJob<Item> job, Direction direction, ValueOf value_of) {
  const auto less = [value_of](const Item& a, const Item& b) {
    return numeric_less(value_of(a), value_of(b));
  };
  const auto greater = [less](const Item& a, const Item& b) { return less(b, a); };
  return direction == Direction::asc ? merge_sort(job, less) : merge_sort(job, greater);
}

template <class T>
void float_sort(std::span<const T> x, std::span<T> out, Ordering ordering, const Context& context) {
  constexpr auto same = [](T value) { return value; };
  map_elements(x, out, context.threads, same);
  const SortJob<T> job{out, view_as<T>(context.scratch), {}, 8 * sizeof(T), context.threads};
  const std::span<T> sorted =
      merge_by_value(job, ordering.direction, [](T value) { return widen(value); });
  if (sorted.data() != out.data()) map_elements(sorted, out, context.threads, same);
}

template <class Word>
auto float_in(const Entry<Word>& entry) {
  return std::bit_cast<std::conditional_t<sizeof(Word) == 8, double, float>>(entry.key);
}

template <class T>
void float_argsort(std::span<const T> x, std::span<std::uint32_t> out, Ordering ordering,
                   const Context& context) {
  argsort_by(
      x, out, context, [](T value) { return std::bit_cast<BitsOf<ComputeOf<T>>>(widen(value)); },
      [ordering](SortJob<EntryOf<T>> job) {
        return merge_by_value(job, ordering.direction,
                              [](const EntryOf<T>& entry) { return float_in(entry); });
      });
}

Options with_scratch(std::size_t (*scratch_bytes)(const Shape&)) {
  return {.name = "float_merge",
          .threaded = true,
          .order = Order::numeric,
          .scratch_bytes = scratch_bytes,
          .caveat = "With FTZ on, it ties subnormals with zero.",
          // The subnormals of f16 are normal in f32, where they are compared.
          .caveat_applies = [](Types types) { return types.dtype != Dtype::f16; },
          .caveat_ftz = Ftz::on};
}

const Variant<Sort> sort{with_scratch(spare_keys), [](auto... args) { float_sort(args...); }};

const Variant<Argsort> argsort{with_scratch(entries_and_spare),
                               [](auto... args) { float_argsort(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
