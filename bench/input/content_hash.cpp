#include "bench/input/content_hash.h"

#include <fmt/format.h>

#include <vector>

#include "validate/numbers/random.h"

namespace ulpgate {

std::string content_hash(std::istream& in) {
  constexpr std::size_t kWords = 8192;
  std::uint64_t hash = 0;
  std::uint64_t length = 0;
  std::vector<std::uint64_t> words;
  while (in) {
    words.assign(kWords, 0);
    in.read(reinterpret_cast<char*>(words.data()), kWords * sizeof(std::uint64_t));
    const auto count = static_cast<std::size_t>(in.gcount());
    words.resize((count + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t));
    for (const std::uint64_t word : words) hash = scramble(hash + word + 1);
    length += count;
  }
  return fmt::format("{:012x}", scramble(hash + length) >> 16);
}

}  // namespace ulpgate
