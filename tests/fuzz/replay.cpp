// Gives each file in a folder to a fuzz target.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "target.h"

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test, as it should.
int main(int argc, char** argv) {
  require(argc == 2 && !std::filesystem::is_empty(argv[1]), "a folder of seeds is named");
  for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
    std::ifstream in(entry.path(), std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(in), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
}
