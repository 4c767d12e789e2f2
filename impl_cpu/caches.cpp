#include "impl_cpu/caches.h"

#include <fstream>
#include <string>

#include "impl_common/call_shapes.h"
#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"

namespace ulpgate::cpu {
namespace {

// Not sysconf, which on AMD adds up caches that no one core can reach.
std::vector<std::size_t> read_data_caches() {
  std::vector<std::size_t> sizes;
  for (int index = 0; index < 8; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    std::string type;
    std::size_t kibibytes = 0;
    std::ifstream(folder + "/type") >> type;
    std::ifstream(folder + "/size") >> kibibytes;
    if (kibibytes > 0 && type != "Instruction") sizes.push_back(kibibytes << 10);
  }
  if (sizes.empty()) return {std::size_t{32} << 10, std::size_t{1} << 20, std::size_t{32} << 20};
  std::sort(sizes.begin(), sizes.end());
  return sizes;
}

void touch_lines(const detail::Call& call) {
  for (const std::span<const std::byte> input : call.inputs) {
    const volatile std::byte* const bytes = input.data();
    for (std::size_t i = 0; i < input.size(); i += kLineBytes) static_cast<void>(bytes[i]);
  }
  for (const std::span<std::byte> output : call.outputs) {
    volatile std::byte* const bytes = output.data();
    for (std::size_t i = 0; i < output.size(); i += kLineBytes) bytes[i] = std::byte{bytes[i]};
  }
}

}  // namespace

const std::vector<std::size_t>& data_caches() {
  static const std::vector<std::size_t> sizes = read_data_caches();
  return sizes;
}

void touch_buffers(const detail::Call& call, std::size_t n) {
  for_each_chunk(n, call.context.threads, [&](Chunk chunk) {
    constexpr std::size_t kStretch = 1024;
    for (std::size_t begin = chunk.begin; begin < chunk.end; begin += kStretch) {
      touch_lines(share_of(call, begin, std::min(chunk.end, begin + kStretch), n));
    }
  });
}

}  // namespace ulpgate::cpu
