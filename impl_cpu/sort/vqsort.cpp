// Highway's vectorised quicksort, on transformed keys and on raw floats.
#include <hwy/contrib/sort/vqsort.h>

#include "core/text.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/sort/keyed.h"

namespace ulpgate::cpu {
namespace {

// Older versions allocate in the constructor, and mean it to be reused.
const hwy::Sorter& sorter() {
  static const hwy::Sorter instance;
  return instance;
}

template <std::unsigned_integral Key>
std::span<Key> as_integers(std::span<Key> keys) {
  return keys;
}

// vqsort's own key-value types are not stable, so entries are sorted as whole integers.
template <class Word>
auto as_integers(std::span<Entry<Word>> entries) {
  return view_as<std::conditional_t<sizeof(Word) == 4, std::uint64_t, hwy::uint128_t>>(entries);
}

constexpr auto vqsort = [](auto job) {
  const auto integers = as_integers(job.items);
  sorter()(integers.data(), integers.size(), hwy::SortAscending{});
  return job.items;
};

constexpr auto vqsort_floats = []<std::floating_point T>(std::span<const T> x, std::span<T> out,
                                                         Ordering ordering, const Context&) {
  std::copy(x.begin(), x.end(), out.begin());
  if (ordering.direction == Direction::asc) {
    sorter()(out.data(), out.size(), hwy::SortAscending{});
  } else {
    sorter()(out.data(), out.size(), hwy::SortDescending{});
  }
};

const Variant<Sort> sort{{.name = "vqsort", .source = "highway"}, sort_on_keys(vqsort)};

// Without vectors, vqsort aborts on the 128-bit entries of f64.
bool can_sort_entries(Types types) {
  const std::string target = lower_case(highway_target_name());
  return types.dtype != Dtype::f64 || (target != "scalar" && target != "emu128");
}

const Variant<Argsort> argsort{{.name = "vqsort",
                                .source = "highway",
                                .scratch_bytes = entries,
                                .is_supported = can_sort_entries},
                               argsort_on_keys(vqsort)};

const Variant<Sort> float_sort{
    {.name = "vqsort_float",
     .source = "highway",
     .caveat = "It alters or misplaces NaNs, signed zeros and, with FTZ on, subnormals."},
    vqsort_floats};

}  // namespace
}  // namespace ulpgate::cpu
