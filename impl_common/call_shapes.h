// The sizes of a call's buffers, as the loops that only move them need them.
#pragma once

#include <algorithm>

#include "ulpgate/call.h"

namespace ulpgate {

template <class Use>
void for_each_size(const detail::Call& call, const Use& use) {
  for (const auto input : call.inputs) use(input.size());
  for (const auto output : call.outputs) use(output.size());
}

inline std::size_t largest_of(const detail::Call& call) {
  std::size_t largest = 0;
  for_each_size(call, [&](std::size_t size) { largest = std::max(largest, size); });
  return largest;
}

// Whether the call has one output and nothing but `inputs` inputs, each of which has `reads` bytes
// for every `writes` of the output's.
inline bool has_shape(const detail::Call& call, std::size_t inputs, std::size_t reads,
                      std::size_t writes) {
  const std::size_t out = call.outputs[0].size();
  for (std::size_t i = 0; i < detail::kMostBuffers; ++i) {
    if (call.inputs[i].size() * writes != (i < inputs ? out * reads : 0)) return false;
    if (call.outputs[i].empty() == (i == 0)) return false;
  }
  return true;
}

// The part [begin, end), out of `units`, of each buffer. Parts start on a cache line.
inline detail::Call share_of(detail::Call call, std::size_t begin, std::size_t end,
                             std::size_t units) {
  const auto narrow = [&](auto& buffer) {
    if (buffer.empty()) return;
    const double scale = static_cast<double>(buffer.size()) / static_cast<double>(units);
    const auto offset = [&](std::size_t at) {
      return at == units ? buffer.size()
                         : static_cast<std::size_t>(static_cast<double>(at) * scale) / 64 * 64;
    };
    buffer = buffer.subspan(offset(begin), offset(end) - offset(begin));
  };
  for (auto& input : call.inputs) narrow(input);
  for (auto& output : call.outputs) narrow(output);
  return call;
}

}  // namespace ulpgate
