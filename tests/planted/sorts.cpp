// Sorts of f32 whose faults leave every value equal, as floats compare, to the right one.
#include <algorithm>
#include <array>
#include <numeric>

#include "impl_common/sort_keys.h"
#include "planted.h"

namespace ulpgate::planted {
namespace {

using In = std::span<const float>;

std::uint32_t key_of(float value, Ordering ordering) {
  return key_codec<float>(ordering).encode_with_ties(std::bit_cast<std::uint32_t>(value));
}

// Replaces the first output whose bits are `from`.
bool plant_changed_bits(std::string_view name, std::uint32_t from, std::uint32_t to) {
  return plant<Sort>({.name = name}, [=](auto strikes) {
    return [=](In x, std::span<float> out, Ordering ordering, const Context&) {
      std::copy(x.begin(), x.end(), out.begin());
      std::sort(out.begin(), out.end(),
                [&](float a, float b) { return key_of(a, ordering) < key_of(b, ordering); });
      const auto victim = std::find_if(out.begin(), out.end(), [&](float value) {
        return std::bit_cast<std::uint32_t>(value) == from;
      });
      if (strikes(x.size()) && victim != out.end()) *victim = std::bit_cast<float>(to);
    };
  });
}

bool plant_unstable_tie() {
  return plant<Argsort>({.name = "unstable_tie"}, [](auto strikes) {
    return [=](In x, std::span<std::uint32_t> out, Ordering ordering, const Context&) {
      const auto key_at = [&](std::uint32_t i) { return key_of(x[i], ordering); };
      std::iota(out.begin(), out.end(), 0U);
      std::stable_sort(out.begin(), out.end(),
                       [&](auto a, auto b) { return key_at(a) < key_at(b); });
      const auto tie = std::adjacent_find(out.begin(), out.end(),
                                          [&](auto a, auto b) { return key_at(a) == key_at(b); });
      if (strikes(x.size()) && tie != out.end()) std::iter_swap(tie, tie + 1);
    };
  });
}

[[maybe_unused]] const std::array planted_sorts{
    plant_changed_bits("zero_sign", 0x8000'0000, 0),
    plant_changed_bits("nan_payload", 0x7f80'0001, 0x7fc0'0000),
    plant_unstable_tie(),
};

}  // namespace
}  // namespace ulpgate::planted
