#include "validate/ops/row_inputs.h"

#include "core/text.h"
#include "validate/edges.h"
#include "validate/ops/ordering_inputs.h"
#include "validate/ops/row_patterns.h"

namespace ulpgate {
namespace {

// Row i has `special` in column i.
RowInput on_the_diagonal(Dtype dtype, std::uint64_t special, Random& random) {
  const Ordinary ordinary(format_of(dtype));
  return {Array::generate(dtype, kPositions * kPositions,
                          [&](std::size_t i) {
                            return i % (kPositions + 1) == 0 ? special : ordinary(random.bits());
                          }),
          kPositions};
}

}  // namespace

Names row_families() {
  Names families = ordering_families();
  families.insert(families.end(),
                  {"logits", "masked", "offset", "outliers", "cancelling", "ties", "equal"});
  return families;
}

Array generate_rows(const std::string& family, Dtype dtype, Rows rows, std::uint64_t seed) {
  if (contains(ordering_families(), family))
    return generate_ordering_input(family, dtype, rows.count * rows.cols, seed);
  return rows_of_patterns({&row_pattern(family), 1}, 0, dtype, rows, seed);
}

Array hard_rows(Dtype dtype, Rows rows, std::size_t first_pattern) {
  return rows_of_patterns(row_patterns(), first_pattern, dtype, rows, kCorpusSeed);
}

std::vector<RowInput> row_corpus(Dtype dtype) {
  const FloatFormat format = format_of(dtype);
  const std::span<const RowPattern> patterns = row_patterns();
  Random random(kCorpusSeed);
  std::vector<RowInput> inputs{{{dtype}, 0}};
  const auto add = [&](std::span<const RowPattern> among, std::size_t first, Rows rows) {
    inputs.push_back({rows_of_patterns(among, first, dtype, rows, random.bits()), rows.cols});
  };
  std::size_t turn = 0;
  const auto add_next = [&](Rows rows) {
    add(patterns, std::exchange(turn, turn + rows.count), rows);
  };

  // Alone and short, so that a fault can be shown in a command.
  for (const std::size_t cols : {1U, 2U, 5U}) {
    for (std::size_t i = 0; i < patterns.size(); ++i) add_next({1, cols});
  }
  const std::vector<std::uint64_t> specials = special_values(format);
  std::vector<std::uint64_t> pairs;
  for (const std::uint64_t a : specials) {
    for (const std::uint64_t b : specials) pairs.insert(pairs.end(), {a, b});
  }
  inputs.push_back({Array::of(dtype, pairs), 2});
  for (const std::uint64_t special :
       {format.quiet_nan(), format.infinity(), format.infinity() | format.sign_bit(),
        format.from_double(200), format.from_double(-200)}) {
    inputs.push_back(on_the_diagonal(dtype, special, random));
  }

  const std::vector<std::size_t> tails = tail_lengths();
  for (const std::size_t cols : corpus_lengths()) {
    if (cols == 0 || cols > 4097) continue;
    add({&row_pattern("whole"), 1}, 0, {1, cols});
    add_next({contains(tails, cols) ? patterns.size() : 2, cols});
  }
  add_next({patterns.size(), 1027});

  // Long enough to be split, with whole parts masked, and for a running sum to drift.
  add(patterns.subspan(2), 0, {2, 16384 + 1});
  for (const char* name : {"one_unmasked", "ascending", "nan", "swamped"})
    add({&row_pattern(name), 1}, 0, {1, 32768 + 77});
  add({&row_pattern("whole"), 1}, 0, {1, kLongRun});
  add({&row_pattern("spike"), 1}, 0, {1, 100'003});
  // In a batch, a GPU may give a row only one block, whose threads then keep long sums.
  add({&row_pattern("swamped"), 1}, 0, {2, 131071});
  // More rows than a GPU's grid has in its second dimension.
  add({&row_pattern("normal"), 1}, 0, {kLongRun, 1});
  add_next({1000, 35});
  // Whole parts are masked before the first element that counts, which no pattern makes sure of.
  constexpr std::size_t kMasked = 8192;
  const auto masked_first = [&](std::size_t i) {
    return i < kMasked ? format.infinity() | format.sign_bit()
                       : format.from_double(random.normal());
  };
  inputs.push_back({Array::generate(dtype, kMasked + 5, masked_first), kMasked + 5});
  return inputs;
}

}  // namespace ulpgate
