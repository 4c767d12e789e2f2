// Any file is refused with a UsageError, or gives arrays that survive being written and read.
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

std::string name_or_fault(const ArrayFile& file) try {
  return file.input_name();
} catch (const UsageError&) {
  return "damaged";
}

void read_array(const ArrayFile& file) {
  const std::string name = name_or_fault(file);
  const auto is_plain = [](unsigned char c) { return c != '/' && std::iscntrl(c) == 0; };
  require(std::all_of(name.begin(), name.end(), is_plain), "its name can stand in a case's");
  require(name_or_fault(ArrayFile(file.path())) == name, "its path opens the same array");

  std::vector<Dtype> all;
  all.reserve(kTypeTable.size());
  for (const TypeInfo& type : kTypeTable) all.push_back(type.dtype);
  for (const Dtype dtype : all) read_as(file, dtype);
  try {
    require(!file.types(all, {}).empty(), "a usable file has a type");
  } catch (const UsageError&) {
    return;
  }
}

void read_arrays(const std::string& argument) {
  std::vector<ArrayFile> files;
  try {
    files = arrays_named(argument);
  } catch (const UsageError&) {
    return;
  }
  for (const ArrayFile& file : files) read_array(file);
}

}  // namespace
}  // namespace ulpgate

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string path = ulpgate::file_in_memory();
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  for (const char* name : {"", ":*", ":x"}) ulpgate::read_arrays(path + name);
  return 0;
}
