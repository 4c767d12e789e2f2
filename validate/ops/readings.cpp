#include "validate/ops/readings.h"

#include <cmath>

#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"
#include "validate/ops/orders.h"

namespace ulpgate {
namespace {

// Whether any element changed.
template <class Change>
bool change_floats(Array& array, const Change& change) {
  const ArrayView parts = array.view().parts();
  if (!is_float(parts.dtype())) return false;
  const FloatFormat format = format_of(parts.dtype());
  const Array changed = Array::from_parts(
      array.dtype, Array::generate(parts.dtype(), parts.size(),
                                   [&](std::size_t i) { return change(format, parts[i]); }));
  return std::exchange(array, changed) != changed;
}

bool flush(Array& array, double below = 0) {
  return change_floats(array, [&](FloatFormat format, std::uint64_t bits) {
    const bool is_tiny = format.is_subnormal(bits) || std::abs(format.to_double(bits)) < below;
    return is_tiny ? bits & format.sign_bit() : bits;
  });
}

Answer with_elements(const Answer& answer, const std::vector<std::uint64_t>& x,
                     const std::vector<std::uint64_t>& out) {
  Answer made{{answer.instance.problem, {Array::of(answer.x().dtype(), x)}},
              Array::of(answer.out.dtype, out)};
  Problem& problem = made.instance.problem;
  problem.n = x.size();
  if (problem.has_rows()) {
    operation_named(problem.op).set(problem, kCols, static_cast<double>(x.size()));
    operation_named(problem.op).set(problem, "k", static_cast<double>(out.size()));
  }
  return made;
}

// Leaves out each element that has no integer and for which `follows` holds.
template <bool (*follows)(double x, __int128_t out, IntegerLimits limits)>
std::optional<Answer> without_casts_that(const Answer& answer) {
  const FloatFormat format = format_of(answer.x().dtype());
  const IntegerLimits limits = limits_of(answer.out.dtype);
  std::vector<std::uint64_t> x;
  std::vector<std::uint64_t> out;
  for (std::size_t i = 0; i < answer.x().size(); ++i) {
    const double whole = std::trunc(format.to_double(answer.x()[i]));
    const std::uint64_t given = answer.out.view()[i];
    const bool has_integer =
        std::abs(whole) < 0x1p65 && limits.hold(static_cast<__int128_t>(whole));
    if (!has_integer && follows(whole, integer_value(limits, given), limits)) continue;
    x.push_back(answer.x()[i]);
    out.push_back(given);
  }
  if (x.size() == answer.x().size()) return std::nullopt;
  return with_elements(answer, x, out);
}

bool wrap(double whole, __int128_t out, IntegerLimits limits) {
  const double low = std::isfinite(whole) ? std::fmod(whole, 0x1p64) : 0;
  return out == integer_value(limits, static_cast<std::uint64_t>(static_cast<__int128_t>(low)));
}

bool give_the_lowest(double /*whole*/, __int128_t out, IntegerLimits limits) {
  return out == limits.lowest && out < 0;
}

bool give_anything(double /*whole*/, __int128_t /*out*/, IntegerLimits /*limits*/) { return true; }

// Of the orderings, only `sort` gives the elements and not their indices.
bool gives_elements(const Answer& answer) { return is_float(answer.out.dtype); }

bool has_distinct_indices(const Answer& answer) {
  std::vector<bool> is_taken(answer.x().size());
  for (std::size_t i = 0; i < answer.out.size(); ++i) {
    const std::uint64_t index = answer.out.view()[i];
    if (index >= is_taken.size() || is_taken[index]) return false;
    is_taken[index] = true;
  }
  return true;
}

std::optional<Answer> with_one_nan(const Answer& answer) {
  const auto plain = [](FloatFormat format, std::uint64_t bits) {
    return format.is_nan(bits) ? format.quiet_nan() : bits;
  };
  if (!gives_elements(answer)) return std::nullopt;
  Answer read = answer;
  const bool changed_input = change_floats(read.instance.inputs.front(), plain);
  return change_floats(read.out, plain) || changed_input ? std::optional(read) : std::nullopt;
}

std::optional<Answer> without_nans(const Answer& answer) {
  const ArrayView all = answer.x();
  const FloatFormat format = format_of(all.dtype());
  if (!gives_elements(answer) && !has_distinct_indices(answer)) return std::nullopt;
  std::vector<std::uint64_t> x;
  std::vector<std::uint64_t> new_index;
  for (std::size_t i = 0; i < all.size(); ++i) {
    new_index.push_back(x.size());
    if (!format.is_nan(all[i])) x.push_back(all[i]);
  }
  if (x.size() == all.size()) return std::nullopt;

  std::vector<std::uint64_t> out;
  for (std::size_t i = 0; i < answer.out.size(); ++i) {
    const std::uint64_t given = answer.out.view()[i];
    if (format.is_nan(gives_elements(answer) ? given : all[given])) continue;
    out.push_back(gives_elements(answer) ? given : new_index[given]);
  }
  if (gives_elements(answer)) {
    return out.size() == x.size() ? std::optional(with_elements(answer, x, out)) : std::nullopt;
  }
  // It took only NaNs, so no other value is out of place.
  if (out.empty()) return with_elements(answer, {format.quiet_nan()}, {0});
  return with_elements(answer, x, out);
}

std::optional<Answer> without_last_nans(const Answer& answer) {
  const Problem& problem = answer.instance.problem;
  if (problem.find("direction") == nullptr || ordering_of(problem).direction == Direction::asc)
    return std::nullopt;
  std::optional<Answer> read = without_nans(answer);
  if (!read) return read;
  const FloatFormat format = format_of(answer.x().dtype());
  const auto is_number = [&](std::uint64_t bits) { return !format.is_nan(bits); };
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < answer.x().size(); ++i) numbers += is_number(answer.x()[i]) ? 1U : 0U;
  for (std::size_t i = 0; i < std::min(numbers, answer.out.size()); ++i) {
    const std::uint64_t given = answer.out.view()[i];
    if (!is_number(gives_elements(answer) ? given : answer.x()[given])) return std::nullopt;
  }
  return read;
}

std::optional<Answer> in_total_order(const Answer& answer) {
  if (order_of(answer.instance.problem) == Order::total) return std::nullopt;
  Answer read = answer;
  Problem& problem = read.instance.problem;
  operation_named(problem.op).set(problem, "order", number_of(Order::total));
  return read;
}

}  // namespace

std::optional<Answer> with_flushed_operands(const Answer& answer) {
  const Dtype result = part_of(answer.out.dtype);
  const double below =
      is_float(result) ? format_of(result).to_double(format_of(result).smallest_normal()) : 0;
  Answer read = answer;
  bool changed = false;
  for (Array& operand : read.instance.inputs) changed |= flush(operand, below);
  return changed ? std::optional(read) : std::nullopt;
}

std::optional<Answer> with_flushed_keys(const Answer& answer) {
  std::optional<Answer> read = with_flushed_operands(answer);
  if (read) flush(read->out);
  return read;
}

Readings cast_readings() {
  return {{Convention::lowest_integer, without_casts_that<give_the_lowest>},
          {Convention::wraps, without_casts_that<wrap>},
          {Convention::undefined, without_casts_that<give_anything>}};
}

Readings ordering_readings() {
  return {{Convention::payload, with_one_nan},
          {Convention::flush, with_flushed_keys},
          {Convention::nans_last, without_last_nans},
          {Convention::nans, without_nans},
          {Convention::total, in_total_order}};
}

}  // namespace ulpgate
