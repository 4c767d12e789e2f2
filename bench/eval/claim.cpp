#include "bench/eval/claim.h"

#include <fmt/format.h>

#include <cmath>

#include "bench/eval/written_digits.h"
#include "core/text.h"
#include "validate/gate/conventions.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

// Finding a convention may take a dozen sorts.
constexpr std::uint64_t kLongestExplained = std::uint64_t{1} << 24;

void match_bare_nans(ArrayView reference, ValueList& claimed) {
  if (!is_float(reference.dtype()) || claimed.words.size() != reference.size()) return;
  const FloatFormat format = format_of(reference.dtype());
  const ArrayView values = claimed.values.view();
  const auto is_open = [&](std::size_t i) {
    return claimed.words[i] == "nan" && format.is_nan(reference[i]);
  };
  // A sort may order its NaNs freely, so a bare one is any that no other word has taken.
  std::map<std::uint64_t, std::size_t> taken;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_open(i) && format.is_nan(reference[i]) && values[i] != reference[i]) ++taken[values[i]];
  }
  std::vector<std::uint64_t> left;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!format.is_nan(reference[i]) || (!is_open(i) && values[i] == reference[i])) continue;
    if (std::size_t& count = taken[reference[i]]; count > 0) {
      --count;
    } else {
      left.push_back(reference[i]);
    }
  }
  auto next = left.begin();
  claimed.values = Array::generate(values.dtype(), values.size(),
                                   [&](std::size_t i) { return is_open(i) ? *next++ : values[i]; });
}

std::optional<WrittenDigits> digits_at(const ValueList& claimed, std::size_t index) {
  if (!is_float(claimed.values.dtype) || claimed.words.empty()) return std::nullopt;
  return WrittenDigits::of(claimed.words[index]);
}

void note_rounding(const ValueList& claimed, Names& notes) {
  const ArrayView values = claimed.values.view();
  std::vector<std::size_t> rounded;
  for (std::size_t i = 0; i < claimed.words.size(); ++i) {
    const auto digits = digits_at(claimed, i);
    if (digits && !digits->describe(format_of(values.dtype()).to_double(values[i])))
      rounded.push_back(i);
  }
  if (rounded.empty()) return;
  const std::size_t first = rounded.front();
  notes.push_back(fmt::format(
      "{} cannot hold its {} at index {}, which was judged as {}{}. Was it made in another type?",
      name_of(values.dtype()), claimed.words[first], first,
      decimal_text(values.dtype(), values[first]),
      rounded.size() == 1 ? "" : ", nor " + counted(rounded.size() - 1, "other value")));
}

void note_differences(ArrayView reference, ArrayView claimed, Names& notes) {
  if (!is_float(reference.dtype())) return;
  const FloatFormat format = format_of(reference.dtype());
  const auto distance = [&](std::size_t i) {
    return std::abs(format.to_double(claimed[i]) - format.to_double(reference[i]));
  };
  std::uint64_t count = 0;
  std::size_t first = 0;
  std::size_t furthest = 0;
  for_each_difference(claimed, reference, [&](std::size_t i) {
    if (std::isnan(distance(i)) || distance(i) == 0) return;
    if (count++ == 0) first = furthest = i;
    if (distance(i) > distance(furthest)) furthest = i;
  });
  if (count == 0) return;
  const auto place = [&](std::size_t i) {
    return fmt::format("index {} is {}, not {}, off by {:.3g}", i,
                       decimal_text(claimed.dtype(), claimed[i]),
                       decimal_text(claimed.dtype(), reference[i]), distance(i));
  };
  notes.push_back(fmt::format("It is within the bound, but is not the reference at {} of {}: {}.{}",
                              with_commas(count), counted(reference.size(), "element"),
                              place(first),
                              furthest == first ? "" : " The furthest: " + place(furthest) + "."));
}

bool is_right_to_its_digits(const Task& task, const std::vector<Array>& references,
                            const Claim& claim, Ftz ftz) {
  if (std::ranges::all_of(claim, [](const ValueList& each) { return each.words.empty(); }))
    return false;
  std::vector<Array> nearest;
  for (const ValueList& claimed : claim) {
    const ArrayView reference = references[nearest.size()].view();
    Array& values = nearest.emplace_back(claimed.values);
    for (std::size_t i = 0; i < claimed.words.size(); ++i) {
      const auto digits = digits_at(claimed, i);
      const auto bits =
          digits ? digits->nearest_to(format_of(values.dtype), reference[i]) : std::nullopt;
      if (bits) values.fill(i, i + 1, [&](std::size_t) { return *bits; });
    }
  }
  return task.judge(views_of(nearest), ftz).mismatches == 0;
}

// The elements that it has are judged, with the reference's in place of those that it lacks.
Outcome of_another_length(const Task& task, ArrayView reference, ArrayView claimed, Ftz ftz) {
  const std::size_t common = std::min(claimed.size(), reference.size());
  Array completed = Array::copy_of(claimed.slice(0, common));
  completed.append(reference.slice(common, reference.size() - common));
  Failed failed{task.judge({completed.view()}, ftz),
                fmt::format("it has {}, but the {} has {}", counted(claimed.size(), "element"),
                            task.problem().op, with_commas(reference.size()))};
  if (failed.findings.first) failed.counterexample = task.wrong_element(failed.findings);
  failed.findings.mismatches += std::max(claimed.size(), reference.size()) - common;
  return Outcome::mismatch(failed);
}

}  // namespace

void match_bare_nans(const std::vector<Array>& references, Claim& claim) {
  for (std::size_t i = 0; i < claim.size(); ++i) match_bare_nans(references[i].view(), claim[i]);
}

Evaluated judge_claim(const Task& task, const std::vector<Array>& references, const Claim& claim,
                      Ftz ftz) {
  Views outputs;
  Names notes;
  for (const ValueList& claimed : claim) {
    outputs.push_back(claimed.values.view());
    note_rounding(claimed, notes);
  }
  const ArrayView first = references.front().view();
  if (outputs.front().size() != first.size()) {
    return {"claim", {},   {ftz}, "", of_another_length(task, first, outputs.front(), ftz),
            {},      notes};
  }

  const Findings findings = task.judge(outputs, ftz);
  Evaluated result{"claim", {}, {ftz}, "", Outcome::of_claim(task, findings), {}, notes};
  if (findings.mismatches == 0) {
    for (std::size_t i = 0; findings.max_err_ulp && i < outputs.size(); ++i)
      note_differences(references[i].view(), outputs[i], result.notes);
    return result;
  }
  result.lacks_digits = is_right_to_its_digits(task, references, claim, ftz);
  if (result.lacks_digits) {
    result.notes.emplace_back(
        "It is right to the digits that it has, which are too few to judge it by. Give more, of "
        "the input too: .tolist() prints them all.");
  } else if (task.problem().n <= kLongestExplained) {
    for (const Convention convention : conventions_in(task, outputs))
      result.notes.emplace_back(meaning_of(convention));
  }
  return result;
}

}  // namespace ulpgate
