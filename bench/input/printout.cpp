#include "bench/input/printout.h"

#include <array>
#include <cctype>

#include "core/text.h"
#include "core/type_table.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

using Words = std::initializer_list<std::string_view>;
using Respelling = std::pair<std::string_view, std::string_view>;

constexpr auto kPhrases = std::to_array<Respelling>({
    {"\u221e", "inf"},
    {"\u2212", "-"},
    {"\u2026", "..."},
    {"\u00a0", " "},
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u201c", "'"},
    {"\u201d", "'"},
    {"parameter containing:", ""},
    {"};", "}"},
    {"std::numeric_limits<float>::", ""},
    {"std::numeric_limits<double>::", ""},
    {"infinity()", "inf"},
    {"quiet_nan()", "nan"},
    // MSVC's printf.
    {"nan(ind)", "nan"},
});

constexpr auto kConstants = std::to_array<Respelling>({
    {"ninf", "-inf"},
    {"pinf", "inf"},
    {"nzero", "-0"},
    {"huge_val", "inf"},
    {"huge_valf", "inf"},
    {"flt_max", "0x1.fffffep127"},
    {"flt_min", "0x1p-126"},
    {"dbl_max", "0x1.fffffffffffffp1023"},
    {"dbl_min", "0x1p-1022"},
    {"int_max", "2147483647"},
    {"int_min", "-2147483648"},
});

// Calls that only hold their arguments. The name of a type is one too.
bool is_container(std::string_view name) {
  return contains(Words{"array", "asarray", "devicearray", "tensor", "as_tensor", "constant",
                        "variable", "float", "int"},
                  name);
}

bool is_type(const std::string& name) {
  return std::ranges::any_of(kTypeTable, [&](const TypeInfo& type) { return type.name == name; });
}

bool is_in_a_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

bool starts_with_a_letter(const std::string& word) { return word[0] >= 'a' && word[0] <= 'z'; }

std::string respelled(std::string_view text) {
  std::string plain = lower_case(text);
  for (const auto& [phrase, spelling] : kPhrases) plain = join(split(plain, phrase), spelling);
  return plain;
}

class PrintoutReader {
 public:
  PrintoutReader(std::string_view flag, std::string_view text) : flag_(flag), rest_(text) {}

  Printout read() {
    while (!rest_.empty()) {
      if (is_in_a_word(rest_.front())) {
        read_word();
      } else {
        read_mark();
      }
    }
    if (of_numpy_ || of_torch_) made_.usual_type = usual_type();
    return made_;
  }

 private:
  [[nodiscard]] bool is_in_a_call() const { return !is_call_.empty() && is_call_.back(); }

  [[nodiscard]] const char* usual_type() const {
    if (contains(made_.list, 'j')) return of_numpy_ ? "c128" : "c64";
    if (made_.list.find_first_of(".en") == std::string::npos) return "i64";
    return of_numpy_ ? "f64" : "f32";
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // With any spaces before it.
  bool take_mark(char mark) {
    const std::size_t at = rest_.find_first_not_of(" \t\r\n");
    if (at == std::string_view::npos || rest_[at] != mark) return false;
    take(at + 1);
    return true;
  }

  void read_mark() {
    // <tf.Tensor: shape=(2,), ...> and <tf.Variable 'name' shape=(2,) ...>
    if (rest_.starts_with("<tf.")) {
      take(rest_.find("shape="));
      is_call_.push_back(true);
      return;
    }
    const char mark = take(1).front();
    if (mark == '(' || mark == '[' || mark == '{') {
      is_call_.push_back(false);
      made_.list += '[';
    } else if (is_in_a_call() && (mark == ')' || mark == '>')) {
      is_call_.pop_back();
      // So that what follows cannot join the value.
      made_.list += ' ';
    } else if (mark == ')' || mark == ']' || mark == '}') {
      if (!is_call_.empty()) is_call_.pop_back();
      made_.list += ']';
    } else if (mark != '\'' && mark != '"') {
      made_.list += mark;
    }
  }

  void read_word() {
    const std::string word(take(
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_in_a_word) - rest_.begin())));
    // Without its module, as in np.nan.
    const std::string name = word.substr(word.rfind('.') + 1);
    if (!starts_with_a_letter(word) || !starts_with_a_letter(name)) {
      made_.list += word;
      return;
    }
    const std::string type = without_type_alias(word);
    if (is_in_a_call() && take_mark('=')) return read_keyword(word);
    // strtod reads nan(5), with 5 as the payload.
    if (word == "nan" && rest_.starts_with('(')) {
      made_.list += word + std::string(take(rest_.find(')') + 1));
    } else if (rest_.starts_with('(')) {
      open_call(word, name, type);
    } else if (is_in_a_call() && is_type(type)) {
      add_once(made_.types, type);
      drop_a_comma();
    } else {
      const auto* constant = std::ranges::find(kConstants, name, &Respelling::first);
      made_.list += constant == kConstants.end() ? name : constant->second;
    }
  }

  void open_call(const std::string& word, const std::string& name, const std::string& type) {
    if (!is_container(name) && !is_type(type)) {
      throw UsageError("{} calls {}; paste the values that it gives", flag_, quote(word));
    }
    if (is_type(type)) add_once(made_.types, type);
    of_numpy_ |= contains(Words{"array", "np.array", "numpy.array", "np.asarray"}, word);
    of_torch_ |= word == "tensor" || word == "torch.tensor";
    take(1);
    is_call_.push_back(true);
  }

  void read_keyword(const std::string& keyword) {
    if (contains(Words{"numpy", "data", "object", "value"}, keyword)) return;
    if (!contains(Words{"dtype", "shape", "size", "device", "grad_fn", "requires_grad", "weak_type",
                        "name"},
                  keyword)) {
      throw UsageError("{} has the unknown part {}; paste the values alone", flag_,
                       quote(keyword + "="));
    }
    std::size_t length = 0;
    for (int depth = 0; length < rest_.size(); ++length) {
      const char mark = rest_[length];
      const bool closes = contains(std::string_view(")]>"), mark);
      // A Variable has no comma between its shape and its dtype.
      const bool ends = closes || mark == ',' || rest_.substr(length).starts_with(" dtype=");
      if (depth == 0 && ends) break;
      if (contains(std::string_view("([<"), mark)) ++depth;
      if (closes) --depth;
    }
    std::string_view value = take(length);
    // NumPy prints ml_dtypes' types as dtype(bfloat16).
    if (value.starts_with("dtype(")) value.remove_prefix(value.find('('));
    value = trim(value, " \t\r\n'\"()");
    // Only NumPy takes Python's own float.
    if (keyword == "dtype")
      add_once(made_.types, without_type_alias(value == "float" ? "f64" : value));
    drop_a_comma();
  }

  // The one that set off an argument which is no value.
  void drop_a_comma() {
    if (take_mark(',') || rest_.starts_with(" dtype=")) return;
    const std::size_t last = made_.list.find_last_not_of(" \t\r\n");
    if (last != std::string::npos && made_.list[last] == ',') made_.list.resize(last);
  }

  std::string_view flag_;
  std::string_view rest_;
  // For each bracket that is open.
  std::vector<bool> is_call_;
  bool of_numpy_ = false;
  bool of_torch_ = false;
  Printout made_;
};

}  // namespace

Printout read_printout(std::string_view flag, std::string_view text) {
  const std::string plain = respelled(text);
  if (plain.find("...") != std::string::npos) {
    throw UsageError(
        "{} is shortened with ..., so values are missing; print its .tolist(), or give the file "
        "that numpy.save makes of it",
        flag);
  }
  return PrintoutReader(flag, plain).read();
}

}  // namespace ulpgate
