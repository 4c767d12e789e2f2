// The reference of convert against MPFR, and what the corpora of 64-bit sources must hold.
#include <cmath>
#include <unordered_set>

#include "exact.h"
#include "support.h"
#include "validate/gate/corpus.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

// The real parts.
std::unordered_set<std::uint64_t> values_in_corpus(const std::string& op, Types types) {
  std::unordered_set<std::uint64_t> values;
  for (const Instance& instance : operation_named(op).corpus({.op = op, .types = types})) {
    const ArrayView parts = instance.inputs[0].view().parts();
    for (std::size_t i = 0; i < parts.size(); i += parts_in(types.dtype)) values.insert(parts[i]);
  }
  return values;
}

TEST(ConvertReference, RoundsAsMpfrDoes) {
  const Operation& operation = operation_named("convert");
  EXPECT_EQ(operation.types.size(), 49);
  for (const Types types : operation.types) {
    // The tests of the command line hold these against ml_dtypes.
    if (is_small_float(types.dtype) || is_small_float(*types.to)) continue;
    const Problem kind{.op = "convert", .types = types};
    const FloatFormat to = format_of(part_of(*types.to));
    for (const Instance& instance : operation.corpus(kind)) {
      // This one draws from every kind of value, the ties among them.
      if (instance.problem.n != 32'769) continue;
      const Array reference = judge_for(instance)->reference();
      const ArrayView x = instance.inputs[0].view().parts();
      for (std::size_t i = 0; i < reference.size(); ++i) {
        const std::uint64_t bits = x[i * parts_in(types.dtype)];
        const Exact exact = is_float(x.dtype())
                                ? Exact::from_bits(format_of(x.dtype()), bits)
                                : Exact::from_integer(integer_value(limits_of(x.dtype()), bits));
        const ArrayView parts = reference.view().slice(i, 1).parts();
        ASSERT_TRUE(Exact::from_bits(to, parts[0]).is_same_as(exact.rounded_to(to)))
            << name_of_kind(kind) << " " << element_text({"x", instance.inputs[0].view()}, i);
        ASSERT_TRUE(parts.size() == 1 || parts[1] == 0);
      }
    }
  }
}

TEST(ConvertCorpus, HoldsBothNeighboursOfEveryTie) {
  for (const Types types : operation_named("convert").types) {
    if (size_of(part_of(types.dtype)) != 8 || size_of(*types.to) != 2) continue;
    const auto values = values_in_corpus("convert", types);
    const FloatFormat to = format_of(*types.to);
    for (std::uint64_t below = 0; below < to.infinity(); ++below) {
      const double above =
          below + 1 == to.infinity() ? std::ldexp(2, to.max_exponent()) : to.to_double(below + 1);
      const double size = (to.to_double(below) + above) / 2;
      if (types.dtype == Dtype::i64 && (size != std::floor(size) || size >= 0x1p63)) continue;
      for (const double tie : {size, -size}) {
        const std::uint64_t bits = types.dtype == Dtype::i64
                                       ? static_cast<std::uint64_t>(static_cast<std::int64_t>(tie))
                                       : std::bit_cast<std::uint64_t>(tie);
        ASSERT_TRUE(values.contains(bits - 1) && values.contains(bits) && values.contains(bits + 1))
            << name_of(types.dtype) << " to " << name_of(types.to) << ": " << tie;
      }
    }
  }
}

TEST(CorporaOfF64, HoldBothNeighboursOfEveryIntegerLimit) {
  for (const Dtype to : {Dtype::i32, Dtype::i64, Dtype::u8, Dtype::f16, Dtype::bf16}) {
    const auto values = values_in_corpus(is_float(to) ? "convert" : "cast", {Dtype::f64, to});
    for (const double limit : {255.0, 256.0, -1.0, 0x1p31 - 1, 0x1p31, -0x1p31, 0x1p63, -0x1p63}) {
      const auto bits = std::bit_cast<std::uint64_t>(limit);
      EXPECT_TRUE(values.contains(bits - 1) && values.contains(bits) && values.contains(bits + 1))
          << limit;
    }
    EXPECT_TRUE(values.contains(1) && values.contains(kF64.sign_bit() | 1));
  }
}

TEST(CorporaOfI64, HoldBothNeighboursOfEveryIntegerLimit) {
  for (const Dtype to : {Dtype::f16, Dtype::bf16}) {
    const auto values = values_in_corpus("convert", {Dtype::i64, to});
    for (const Dtype integers : {Dtype::u8, Dtype::i32, Dtype::u32, Dtype::i64}) {
      for (const __int128_t limit : {limits_of(integers).lowest, limits_of(integers).highest}) {
        const auto bits = static_cast<std::uint64_t>(limit);
        EXPECT_TRUE(values.contains(bits - 1) && values.contains(bits) && values.contains(bits + 1))
            << bits;
      }
    }
  }
}

}  // namespace
}  // namespace ulpgate
