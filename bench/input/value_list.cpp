#include "bench/input/value_list.h"

#include <charconv>
#include <optional>
#include <sstream>

#include "bench/input/printout.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"
#include "validate/numbers/value_text.h"

namespace ulpgate {
namespace {

std::optional<std::uint64_t> read_digits(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

// With C's suffix. 0.1f is an f32, whatever type it is given to.
std::optional<std::uint64_t> parse_literal(const std::string& text, Dtype dtype) {
  if (const auto bits = parse_float(dtype, text)) return bits;
  if (!text.ends_with('f') && !text.ends_with('l')) return std::nullopt;
  const std::string number = text.substr(0, text.size() - 1);
  if (number.find_first_of("0123456789") == std::string::npos) return std::nullopt;
  if (text.ends_with('l')) return parse_float(dtype, number);
  const auto single = parse_float(Dtype::f32, number);
  return single ? parse_float(dtype, fmt::format("{:a}", kF32.to_double(*single))) : std::nullopt;
}

std::optional<std::uint64_t> parse_value(const std::string& text, Dtype dtype) {
  if (contains(text, 'x') && !contains(text, 'p')) {
    if (!text.starts_with("0x")) return std::nullopt;
    const auto bits = read_digits(std::string_view(text).substr(2), 16);
    const bool fits = bits && *bits >> (info_of(dtype).bits - 1) <= 1;
    return fits ? bits : std::nullopt;
  }
  if (is_float(dtype)) return parse_literal(text, dtype);
  // As a comparison's result is printed.
  if (dtype == Dtype::u8 && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  const std::string number = text.substr(0, text.find_last_not_of("ul") + 1);
  const auto size = read_digits(number.substr(number.find_first_of("+-") == 0 ? 1 : 0), 10);
  if (!size) return std::nullopt;
  const __int128_t value = text.starts_with('-') ? -__int128_t{*size} : *size;
  if (!limits_of(dtype).hold(value)) return std::nullopt;
  return static_cast<std::uint64_t>(value);
}

// The parts of 1.5, 2j or 1.5-2j; none if it is malformed.
std::vector<std::uint64_t> parse_complex(const std::string& text, Dtype part) {
  if (const auto real = parse_value(text, part)) return {*real, 0};
  if (!text.ends_with('j') && !text.ends_with('i')) return {};
  const std::string sum = text.substr(0, text.size() - 1);
  if (const auto imag = parse_value(sum, part)) return {0, *imag};
  // Not every sign parts the two: an exponent may have one, and so may the real part.
  std::size_t sign = 0;
  for (int tries = 0; tries < 2; ++tries) {
    sign = sum.find_first_of("+-", sign + 1);
    if (sign == std::string::npos) break;
    const auto real = parse_value(sum.substr(0, sign), part);
    const auto imag = parse_value(sum.substr(sign + (sum[sign] == '+' ? 1 : 0)), part);
    if (real && imag) return {*real, *imag};
  }
  return {};
}

std::vector<std::uint64_t> parse_parts(const std::string& text, Dtype dtype) {
  if (is_complex(dtype)) return parse_complex(text, part_of(dtype));
  const auto bits = parse_value(text, dtype);
  return bits ? std::vector{*bits} : std::vector<std::uint64_t>{};
}

// NumPy pads a complex number to "1. +2.j", and people type "1 + 2j".
std::vector<std::string> words_of(const std::string& field, Dtype dtype) {
  const auto is_imaginary = [](const std::string& word) {
    return word.ends_with('j') || word.ends_with('i');
  };
  const auto is_sign = [](char c) { return c == '+' || c == '-'; };
  const auto begins_imaginary = [&](const std::string& word) {
    const std::string number = word.substr(0, word.size() - 1);
    return is_sign(word.front()) &&
           (number.empty() || (is_imaginary(word) && parse_value(number, part_of(dtype))));
  };
  std::vector<std::string> words;
  std::istringstream in(field);
  for (std::string word; in >> word;) {
    const bool lacks_imaginary = is_complex(dtype) && !words.empty() && !is_imaginary(words.back());
    const bool continues =
        lacks_imaginary && (is_sign(words.back().back()) || begins_imaginary(word));
    (continues ? words.back() : words.emplace_back()) += word;
  }
  return words;
}

std::string accepted_forms(Dtype dtype) {
  if (is_complex(dtype)) return "a number like 1.5, 2j or 1.5-2j, whose parts may be bit patterns";
  const FloatLayout layout = info_of(dtype).layout;
  return fmt::format(
      "{}, or a bit pattern of 0x and up to {}",
      is_float(dtype)
          ? fmt::format("a {}decimal, {}{}a hex float like 0x1p-3",
                        layout.has_sign ? "" : "positive ", layout.has_infinities ? "inf, " : "",
                        layout.nans == NanCodes::none ? "" : "nan, ")
          : fmt::format("an integer from {} to {}", limits_of(dtype).lowest,
                        limits_of(dtype).highest),
      counted(info_of(dtype).bits / 4, "hex digit"));
}

ValueList parse_plain_list(std::string_view flag, std::string list, Dtype dtype) {
  if (contains(list, ',') && contains(list, ';')) {
    throw UsageError("{} has both commas and semicolons; write decimals with a point, like 1.5",
                     flag);
  }
  std::ranges::replace(list, ';', ',');
  std::ranges::replace_if(
      list, [](char c) { return c == '[' || c == ']'; }, ' ');

  Names words;
  std::vector<std::uint64_t> values;
  const std::vector<std::string> fields = split(list, ",");
  for (const std::string& field : fields) {
    if (trim(field).empty() && &field != &fields.back()) {
      throw UsageError("{}: value {} is empty", flag, words.size() + 1);
    }
    for (const std::string& word : words_of(field, dtype)) {
      const std::vector<std::uint64_t> parts = parse_parts(word, dtype);
      if (parts.empty()) {
        throw UsageError("{}: value {}, {}, is no {}; write {}", flag, words.size() + 1,
                         quote(word), name_of(dtype), accepted_forms(dtype));
      }
      values.insert(values.end(), parts.begin(), parts.end());
      words.push_back(word);
    }
  }
  return {Array::from_parts(dtype, Array::of(part_of(dtype), values)), words};
}

}  // namespace

ValueList parse_value_list(std::string_view flag, std::string_view text, Dtype dtype) {
  return parse_plain_list(flag, read_printout(flag, text).list, dtype);
}

std::optional<std::uint64_t> cols_of_list(std::string_view flag, std::string_view text,
                                          Dtype dtype) {
  std::vector<std::uint64_t> lengths;
  for (const std::string& opened : split(read_printout(flag, text).list, "[")) {
    const std::size_t end = opened.find(']');
    if (end == std::string::npos) continue;
    lengths.push_back(parse_plain_list(flag, opened.substr(0, end), dtype).words.size());
    if (lengths.back() == lengths.front()) continue;
    throw UsageError("{}: row {} has {}, but the first has {}", flag, lengths.size(),
                     counted(lengths.back(), "value"), lengths.front());
  }
  return lengths.size() < 2 ? std::nullopt : std::optional(lengths.front());
}

}  // namespace ulpgate
