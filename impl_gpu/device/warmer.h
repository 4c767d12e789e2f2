#pragma once

#include "impl_gpu/device/card.h"
#include "impl_gpu/device/owned.h"
#include "impl_gpu/device/support.h"

namespace ulpgate::gpu {

// An idle card lowers its clock, and may do so while the host judges a long output.
class Warmer {
 public:
  Warmer(const Card& card, cudaStream_t stream) : card_(&card), stream_(stream) {}

  // Keeps the card busy until its clock is steady, unless it still is.
  void bring_up_to_speed();

 private:
  void work_for_a_spell();

  const Card* card_;
  cudaStream_t stream_;
  Mapped<Hold> hold_;
  // Zero where the clock cannot be read.
  std::optional<unsigned> steady_megahertz_;
};

}  // namespace ulpgate::gpu
