// Any file is refused with a UsageError, or gives an array that survives being written and read.
#include "bench/input/array_file.h"

#include <sys/mman.h>

#include <fstream>

#include "bench/output/npy_writer.h"
#include "core/usage_error.h"
#include "target.h"

namespace ulpgate {
namespace {

std::string file_in_memory() { return "/proc/self/fd/" + std::to_string(memfd_create("npy", 0)); }

void read_as(const ArrayFile& file, Dtype dtype) {
  Array values;
  try {
    values = file.read(dtype);
  } catch (const UsageError&) {
    return;
  }
  require(values.size() == file.n(), "the array has the header's length");
  static const std::string copy = file_in_memory();
  write_npy(copy, values.view());
  require(ArrayFile(copy).read(dtype) == values, "what is written is read back");
}

void read_file(const std::string& path) {
  std::optional<ArrayFile> file;
  std::vector<Dtype> all;
  for (int i = 0; i <= static_cast<int>(Dtype::c128); ++i) all.push_back(static_cast<Dtype>(i));
  try {
    file.emplace(path);
    require(!file->types(all, {}).empty(), "a usable file has a type");
  } catch (const UsageError&) {
    if (!file) return;
  }
  for (const Dtype dtype : all) read_as(*file, dtype);
}

}  // namespace
}  // namespace ulpgate

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string path = ulpgate::file_in_memory();
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  ulpgate::read_file(path);
  return 0;
}
