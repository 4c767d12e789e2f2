#include "validate/numbers/blocks.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace ulpgate {

std::size_t helpful_threads(std::size_t n) {
  // Each thread reserves address space for a stack and a heap, which `ulimit -v` counts.
  constexpr std::size_t kMost = 32;
  static const std::size_t cores =
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMost);
  return std::clamp<std::size_t>(n / (2 * kBlockLength), 1, cores);
}

void for_each_block(std::size_t n, const std::function<void(std::size_t, std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t begin = next.fetch_add(kBlockLength); begin < n;
         begin = next.fetch_add(kBlockLength)) {
      body(begin, std::min(n, begin + kBlockLength));
    }
  };
  std::vector<std::future<void>> helpers(helpful_threads(n) - 1);
  for (std::future<void>& helper : helpers) helper = std::async(work);
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace ulpgate
