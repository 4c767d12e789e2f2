// corpus.json, which lists the sets in a corpus folder. docs/corpus.md gives the format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/problem.h"

namespace ulpgate {

// The inputs for one operation, types and settings, which lie end to end in its files.
struct CorpusSet {
  std::string name{};
  Problem kind{};
  // The n of each input.
  std::vector<std::uint64_t> lengths{};
  // Likewise, by its name, each count that follows from the input and that `kind` leaves unset.
  std::map<std::string, std::vector<std::uint64_t>> counts{};

  // Without its bounds.
  [[nodiscard]] Problem problem_at(std::size_t input) const;
  // `part` is the name of a buffer, or bounds, expected or verdicts.
  [[nodiscard]] std::string path_of(const std::filesystem::path& folder,
                                    std::string_view part) const;
};

// Both throw a UsageError that names the file.
void write_corpus_index(const std::filesystem::path& folder, const std::vector<CorpusSet>& sets);
std::vector<CorpusSet> read_corpus_index(const std::filesystem::path& folder);

}  // namespace ulpgate
