// A range of f32, in blocks of eight and a tail.

#include "ulpgate/variant.h"

namespace ulpgate::mutated::range {
namespace {

void kernel(std::span<float> out, Progression progression, const Context& /*context*/) {
  const auto start = static_cast<float>(progression.start);
  const auto step = static_cast<float>(progression.step);
  const std::size_t whole = out.size() >> 3 << 3;
  for (std::uint32_t block = 0; block < whole; block += 8) {
    for (std::uint32_t lane = 0; lane < 8; ++lane) {
      out[block + lane] = start + static_cast<float>(block | lane) * step;
    }
  }
  for (std::size_t i = whole; i < out.size(); ++i) out[i] = start + static_cast<float>(i) * step;
}

const Variant<Range> variant{{.name = "textbook"}, kernel};

}  // namespace
}  // namespace ulpgate::mutated::range
