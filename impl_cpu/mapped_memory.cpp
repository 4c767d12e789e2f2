#include "impl_cpu/mapped_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace ulpgate::cpu {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

MappedMemory::MappedMemory(std::size_t bytes) {
  const std::size_t mapped = bytes + 3 * kHugePage;
  void* start = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_ = {static_cast<std::byte*>(start), mapped};
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(start) % kHugePage;
  usable_ = mapping_.subspan(2 * kHugePage - skew, bytes);
  if (mprotect(usable_.data(), bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(start, mapped);
    throw std::bad_alloc();
  }
  // With small pages, the physical layout that a process happens to get moves its times.
  madvise(usable_.data(), bytes, MADV_HUGEPAGE);
}

MappedMemory::~MappedMemory() { munmap(mapping_.data(), mapping_.size()); }

void MappedMemory::fill(std::size_t offset, std::size_t count, std::byte value) {
  std::memset(usable_.data() + offset, std::to_integer<int>(value), count);
}

void MappedMemory::write(std::size_t offset, std::span<const std::byte> from) {
  std::copy(from.begin(), from.end(), usable_.data() + offset);
}

std::span<const std::byte> MappedMemory::read(std::size_t offset, std::size_t count) {
  return usable_.subspan(offset, count);
}

}  // namespace ulpgate::cpu
