#include "bench/input/name_list.h"

#include <fmt/format.h>

#include <numeric>

#include "core/text.h"

namespace ulpgate {
namespace {

// The fewest edits that make `wanted` a part of `name`, as it is easy to leave out a prefix.
std::size_t edits_into(std::string_view wanted, std::string_view name) {
  std::vector<std::size_t> edits(wanted.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  std::size_t fewest = edits.back();
  for (const char c : name) {
    std::size_t diagonal = 0;
    for (std::size_t i = 1; i < edits.size(); ++i) {
      const std::size_t replaced = diagonal + (wanted[i - 1] == c ? 0 : 1);
      diagonal = edits[i];
      edits[i] = std::min({replaced, edits[i] + 1, edits[i - 1] + 1});
    }
    fewest = std::min(fewest, edits.back());
  }
  return fewest;
}

}  // namespace

std::string natural_key(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  std::string key;
  for (std::string_view rest = name; !rest.empty();) {
    const std::string_view number = rest.substr(0, rest.find_first_not_of(kDigits));
    key += number.empty() ? std::string(1, rest.front()) : fmt::format("{:0>20}", number);
    rest.remove_prefix(std::max<std::size_t>(number.size(), 1));
  }
  return key.append(1, '\0').append(name);
}

std::string name_list(const std::vector<std::string>& names, std::string_view wanted) {
  constexpr std::size_t kMostShown = 12;
  constexpr std::size_t kMostCompared = 160;
  const std::string sought = lower_case(wanted.substr(0, kMostCompared));
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  ranked.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    ranked.emplace_back(edits_into(sought, lower_case(names[i])), i);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> shown(std::min(kMostShown, names.size()));
  for (std::size_t i = 0; i < shown.size(); ++i) shown[i] = quote(names[ranked[i].second]);
  const std::size_t hidden = names.size() - shown.size();
  return join(shown) + (hidden == 0 ? "" : fmt::format(" and {} more", with_commas(hidden)));
}

}  // namespace ulpgate
