#include "core/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

#include "core/text.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kKibibyte = 1024;

// The number after `key` at the start of a line.
std::optional<std::uint64_t> read_number(const fs::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::uint64_t number = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number) {
      return number;
    }
  }
  return std::nullopt;
}

std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* stat_prefix;
};
constexpr CgroupFiles kCgroupV1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kCgroupV2{"sys/fs/cgroup", "memory.max", "memory.current", ""};

std::uint64_t left_in_group(const fs::path& folder, const CgroupFiles& files) {
  const std::uint64_t limit = read_number(folder / files.limit).value_or(kUnlimited);
  // The first version of cgroups writes no limit as a number near 2^63.
  if (limit > kUnlimited / 4) return kUnlimited;
  std::uint64_t used = read_number(folder / files.usage).value_or(0);
  // The page cache counts as used, but gives way.
  for (const char* cache : {"inactive_file ", "active_file "}) {
    const std::string key = std::string(files.stat_prefix) + cache;
    used = left_of(used, read_number(folder / "memory.stat", key).value_or(0));
  }
  return left_of(limit, used);
}

std::uint64_t left_in_cgroups(const fs::path& root) {
  std::uint64_t left = kUnlimited;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = split(line, ":");
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const CgroupFiles& files = fields[1].empty() ? kCgroupV2 : kCgroupV1;
    fs::path folder = root / files.mount;
    left = std::min(left, left_in_group(folder, files));
    for (const fs::path& level : fs::path(fields[2]).relative_path()) {
      folder /= level;
      left = std::min(left, left_in_group(folder, files));
    }
  }
  return left;
}

std::uint64_t left_under_rlimit(const fs::path& root, int resource, std::string_view usage_key) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  const std::uint64_t used = read_number(root / "proc/self/status", usage_key).value_or(0);
  return left_of(limit.rlim_cur, used * kKibibyte);
}

}  // namespace

std::uint64_t available_host_bytes(const fs::path& root) {
  const auto on_machine = read_number(root / "proc/meminfo", "MemAvailable:");
  return std::min({on_machine ? *on_machine * kKibibyte : kUnlimited, left_in_cgroups(root),
                   left_under_rlimit(root, RLIMIT_AS, "VmSize:"),
                   left_under_rlimit(root, RLIMIT_DATA, "VmData:")});
}

std::vector<std::byte> zeroed_bytes(std::size_t size) {
  // Anything smaller may lie in the heap that kernels allocate from, which is to be left as it is.
  constexpr std::size_t kOwnMapping = std::size_t{32} << 20;
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  std::vector<std::byte> bytes;
  bytes.reserve(size);
  if (size >= kOwnMapping) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % kHugePageBytes;
    madvise(bytes.data() + skipped, (size - skipped) / kHugePageBytes * kHugePageBytes,
            MADV_HUGEPAGE);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace ulpgate
