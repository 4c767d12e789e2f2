#include "validate/ops/convert_inputs.h"

#include <cmath>

#include "core/text.h"
#include "validate/edges.h"
#include "validate/numbers/integer_format.h"
#include "validate/ops/bit_rules.h"
#include "validate/ops/long_inputs.h"

namespace ulpgate {
namespace {

using Values = std::vector<std::uint64_t>;

// The values of one source type, or of the parts of a complex one.
class Source {
 public:
  explicit Source(Types types)
      : dtype_(part_of(types.dtype)),
        target_(format_of(part_of(types.to.value()))),
        narrow_(is_float(dtype_) && format_of(dtype_).tiny_exponent() > target_.tiny_exponent()
                    ? format_of(dtype_)
                    : target_) {}

  [[nodiscard]] Dtype dtype() const { return dtype_; }

  std::uint64_t ordinary(Random& random) const {
    return nearest((is_float(dtype_) ? 1 : 1000) * random.normal());
  }

  // The same for the corpus, where the distribution does not matter and the time does.
  std::uint64_t any_ordinary(Random& random) const {
    if (is_small_float(dtype_)) return any(random);
    return is_float(dtype_) ? ordinary_(random.bits()) : random.below(8192) - 4096;
  }

  std::uint64_t any(Random& random) const {
    return random.bits() & ~std::uint64_t{0} >> (64 - info_of(dtype_).bits);
  }

  // Needs no rounding.
  std::uint64_t exact(Random& random) const {
    const double value =
        std::ldexp(static_cast<double>(random.below(511)) - 255, is_float(dtype_) ? -6 : 0);
    return nearest(target_.to_double(target_.from_double(value)));
  }

  // Subnormal in the type with the shorter range. The nearest that integers come is -1, 0 and 1.
  std::uint64_t tiny(Random& random) const {
    const double fraction = static_cast<double>(static_cast<std::int64_t>(random.bits())) * 0x1p-63;
    return nearest(std::ldexp(fraction, is_float(dtype_) ? narrow_.min_exponent() : 0));
  }

  // Each kind of value, and the ties at which a conversion changes its course.
  [[nodiscard]] Values specials() const {
    Values values;
    if (is_float(dtype_)) {
      values = special_values(format_of(dtype_));
    } else {
      const IntegerLimits limits = limits_of(dtype_);
      values = {0, 1, ~std::uint64_t{0}, static_cast<std::uint64_t>(limits.lowest),
                static_cast<std::uint64_t>(limits.highest)};
    }
    if (!rounds()) return values;
    const std::uint64_t large =
        target_.from_double(std::ldexp(1.0, std::min(30, target_.max_exponent())));
    for (const std::uint64_t below : {std::uint64_t{0}, large, target_.largest()}) {
      add_around(tie_above(below), values);
    }
    return values;
  }

  // The rounding ties of the target, with the source's values on each side of them: every one, but
  // of f32 and f64 only the first two and the last two of each binade.
  [[nodiscard]] Values ties() const {
    Values values;
    for (std::uint64_t below = 0; rounds() && below <= target_.largest(); ++below) {
      if (target_.width() > 2 && below % target_.smallest_normal() == 2)
        below += target_.smallest_normal() - 4;
      add_around(tie_above(below), values);
    }
    return values;
  }

  // The limits of the integer types, and of the integers that each float type holds exactly.
  [[nodiscard]] Values limits() const {
    Values values;
    for (int power = 0; power <= 64; ++power) {
      add_around({false, 1, power}, values);
      if (power > 0) add_around({false, ~std::uint64_t{0} >> (64 - power), 0}, values);
    }
    return values;
  }

  // Each bit as the one that decides a rounding, and as all of a NaN's or a subnormal's fraction.
  [[nodiscard]] ValueCases lone_bits() const {
    ValueCases cases = rounds() ? sticky_bits(dtype_, target_) : ValueCases{};
    if (!is_float(dtype_)) return cases;
    const FloatFormat format = format_of(dtype_);
    for (std::uint64_t bit = 1; bit < format.smallest_normal(); bit *= 2) {
      for (const std::uint64_t magnitude : {bit, format.infinity() | bit}) {
        cases.add(magnitude);
        cases.add(magnitude | format.sign_bit());
      }
    }
    return cases;
  }

 private:
  [[nodiscard]] bool rounds() const {
    return !is_small_float(dtype_) && target_.width() <= size_of(dtype_);
  }

  [[nodiscard]] std::uint64_t nearest(double value) const {
    if (is_float(dtype_)) return format_of(dtype_).from_double(value);
    return static_cast<std::uint64_t>(std::llround(is_unsigned(dtype_) ? std::abs(value) : value));
  }

  [[nodiscard]] Unpacked tie_above(std::uint64_t target_bits) const {
    const Unpacked below = target_.unpack(target_bits);
    return {false, 2 * below.significand + 1, below.exponent - 1};
  }

  // A positive value as nearly as the source holds it, and both its neighbours, in both signs.
  void add_around(Unpacked value, Values& values) const {
    if (is_float(dtype_)) {
      const FloatFormat format = format_of(dtype_);
      const std::uint64_t bits = std::max<std::uint64_t>(format.round(value), 1);
      for (const std::uint64_t near : {bits - 1, bits, bits + 1}) {
        values.insert(values.end(), {near, near | format.sign_bit()});
      }
      return;
    }
    if (value.exponent < 0 || value.leading() > 63) return;
    const IntegerLimits limits = limits_of(dtype_);
    const __int128_t whole = value.significand << value.exponent;
    for (const __int128_t near : {whole - 1, whole, whole + 1, 1 - whole, -whole, -whole - 1}) {
      if (limits.hold(near)) values.push_back(static_cast<std::uint64_t>(near));
    }
  }

  Dtype dtype_;
  FloatFormat target_;
  FloatFormat narrow_;
  Ordinary ordinary_{is_float(dtype_) ? format_of(dtype_) : kF64};
};

// With imaginary parts that must make no difference: NaNs and infinities among them.
Array as_real_parts(Dtype complex, ArrayView real, const Values& imaginary, Random& random) {
  return Array::from_parts(complex,
                           Array::generate(real.dtype(), 2 * real.size(), [&](std::size_t i) {
                             return i % 2 == 0 ? real[i / 2] : random.pick(imaginary);
                           }));
}

}  // namespace

Array generate_convert_input(const Problem& problem) {
  const Source source(problem.types);
  const auto fill = [&](auto draw) {
    const Dtype dtype = problem.types.dtype;
    return Array::from_parts(
        dtype, Array::draw(source.dtype(), problem.n * parts_in(dtype), problem.seed, draw));
  };
  if (problem.input == "bits") return fill([&](Random& random) { return source.any(random); });
  if (problem.input == "exact") return fill([&](Random& random) { return source.exact(random); });
  if (problem.input == "subnormal")
    return fill([&](Random& random) { return source.tiny(random); });
  return fill([&](Random& random) { return source.ordinary(random); });
}

std::vector<Array> convert_corpus(Types types) {
  const Source source(types);
  const Dtype dtype = source.dtype();
  const Values specials = source.specials();
  Random random(kCorpusSeed);
  std::vector<Array> arrays = specials_in_every_position(
      dtype, specials, tail_lengths(), [&] { return source.any_ordinary(random); });
  add_arrays(dtype, source.lone_bits(), arrays);

  Values hard = source.limits();
  // Alone, a value meets the scalar tail; among the others, the vector body.
  for (const std::uint64_t value : hard) arrays.push_back(Array::of(dtype, {value}));
  const Values ties = source.ties();
  const std::size_t stride = ties.size() < 1024 ? 7 : 127;
  for (std::size_t i = 0; i < ties.size(); i += stride)
    arrays.push_back(Array::of(dtype, {ties[i]}));
  hard.insert(hard.end(), ties.begin(), ties.end());
  arrays.push_back(size_of(dtype) <= 2 ? every_pattern(dtype) : Array::of(dtype, hard));

  for (const std::size_t n : corpus_lengths()) {
    arrays.push_back(Array::generate(dtype, n, [&](std::size_t) {
      switch (random.below(5)) {
        case 0: return random.pick(specials);
        case 1: return random.pick(hard);
        case 2: return source.tiny(random);
        case 3: return source.any_ordinary(random);
        default: return source.any(random);
      }
    }));
  }
  if (is_complex(types.dtype)) {
    for (Array& array : arrays) array = as_real_parts(types.dtype, array.view(), specials, random);
  }
  return arrays;
}

Array long_convert_input(Types types, std::size_t n) {
  const Source source(types);
  Values hard = source.lone_bits().all;
  const Values limits = source.limits();
  hard.insert(hard.end(), limits.begin(), limits.end());
  return long_operand(types.dtype, n, {source.specials(), hard, [&](Random& random) {
                                         return source.any_ordinary(random);
                                       }});
}

}  // namespace ulpgate
