#include "binding/warm_heap.h"

#include <malloc.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace ulpgate::python {

void warm_heap(std::size_t array_bytes) {
  // Above this, glibc maps new pages for each array in any loop.
  constexpr std::size_t kLargestKept = std::size_t{32} << 20;
  constexpr std::size_t kPiece = std::size_t{1} << 20;
  constexpr std::size_t kArrays = 24;
  constexpr std::size_t kMostPieces = 256;
  static std::size_t warm_pieces = 0;
  const std::size_t pieces = std::min(kArrays * array_bytes / kPiece + 1, kMostPieces);
  if (array_bytes >= kLargestKept || pieces <= warm_pieces) return;
  warm_pieces = pieces;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  const std::vector<std::vector<char>> room(pieces, std::vector<char>(kPiece, 1));
}

}  // namespace ulpgate::python
