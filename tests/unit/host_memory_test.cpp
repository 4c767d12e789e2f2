#include "core/host_memory.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

class HostMemory : public testing::Test {
 protected:
  void SetUp() override { put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"); }
  void TearDown() override { fs::remove_all(root_); }

  void put(const std::string& name, const std::string& text) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  fs::path root_ = fs::path(testing::TempDir()) / ("ulpgate-root-" + std::to_string(getpid()));
};

TEST_F(HostMemory, IsTheMachinesWithoutALimit) {
  put("proc/self/cgroup", "0::/job\n");
  put("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(available_host_bytes(root_), 8000 * 1024);
}

TEST_F(HostMemory, ObeysTheTightestEnclosingGroup) {
  put("proc/self/cgroup", "0::/job/step\n");
  put("sys/fs/cgroup/job/memory.max", "5000\n");
  put("sys/fs/cgroup/job/memory.current", "3000\n");
  put("sys/fs/cgroup/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
  put("sys/fs/cgroup/job/step/memory.max", "100000\n");
  EXPECT_EQ(available_host_bytes(root_), 2700);
}

TEST_F(HostMemory, ObeysAContainerOnTheFirstCgroupVersion) {
  put("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/abc\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", "96\n");
  EXPECT_EQ(available_host_bytes(root_), 4000);
}

}  // namespace
}  // namespace ulpgate
