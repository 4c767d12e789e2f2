#include "bench/output/provenance.h"

#include <fmt/chrono.h>

#include <ctime>
#include <filesystem>
#include <random>

#include "core/text.h"

namespace ulpgate {
namespace {

std::tm utc_now() { return fmt::gmtime(std::time(nullptr)); }

std::string slug_of(const std::string& name) {
  std::string slug;
  for (const char c : lower_case(name)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      slug += c;
    } else if (!slug.ends_with('-')) {
      slug += '-';
    }
  }
  return std::string(trim(slug, "-"));
}

}  // namespace

std::string built_version() { return ULPGATE_VERSION; }
std::string built_compiler() { return ULPGATE_COMPILER; }
std::string built_libraries() { return "Google Benchmark " ULPGATE_BENCHMARK_VERSION; }

std::string timestamp_now() { return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", utc_now()); }

std::string new_run_id() {
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}", utc_now(), std::random_device{}());
}

std::string default_result_path(const std::string& hardware) {
  const std::string stem =
      fmt::format("results/local/{}-{:%Y%m%dT%H%M%SZ}", slug_of(hardware), utc_now());
  std::string path = stem + ".csv";
  for (int copy = 2; std::filesystem::exists(path); ++copy) {
    path = fmt::format("{}-{}.csv", stem, copy);
  }
  return path;
}

}  // namespace ulpgate
