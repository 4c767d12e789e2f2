#include "bench/input/array_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "bench/input/content_hash.h"
#include "core/names.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

namespace fs = std::filesystem;

std::vector<std::byte> columns_to_rows(const std::vector<std::byte>& columns,
                                       const NpyHeader& header) {
  const std::size_t rank = header.shape.size();
  std::vector<std::uint64_t> stride(rank, 1);
  for (std::size_t axis = 1; axis < rank; ++axis) {
    stride[axis] = stride[axis - 1] * header.shape[axis - 1];
  }
  std::vector<std::byte> rows(columns.size());
  std::vector<std::uint64_t> index(rank, 0);
  std::uint64_t from = 0;
  for (std::uint64_t to = 0; to < header.n; ++to) {
    std::memcpy(&rows[to * header.width], &columns[from * header.width], header.width);
    for (std::size_t axis = rank; axis-- > 0;) {
      from += stride[axis];
      if (++index[axis] < header.shape[axis]) break;
      from -= index[axis] * stride[axis];
      index[axis] = 0;
    }
  }
  return rows;
}

// For a float type that NumPy lacks.
bool is_saved_as_bits(Dtype dtype) { return is_float(dtype) && info_of(dtype).npy.front() != 'f'; }

// float16, float32 or float64
std::string numpy_names_of(const std::vector<Dtype>& dtypes) {
  std::vector<std::string> names;
  for (const Dtype dtype : dtypes) {
    if (!is_saved_as_bits(dtype)) add_once(names, std::string(info_of(dtype).aliases.front()));
  }
  const std::string last = names.back();
  names.pop_back();
  return names.empty() ? last : join(names) + " or " + last;
}

}  // namespace

bool names_a_file(std::string_view argument) {
  const std::string name = lower_case(argument);
  return name.ends_with(".npy") || name.ends_with(".npz") || contains(name, '/');
}

ArrayFile::ArrayFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (error) refuse(error.message());
  if (!fs::is_regular_file(status)) refuse("it is not a regular file");
  std::ifstream in(path_, std::ios::binary);
  if (!in) refuse(std::strerror(errno));
  try {
    header_ = read_npy_header(in);
  } catch (const UsageError& malformed) {
    refuse(malformed.what());
  }
  data_offset_ = in.tellg();

  const std::uint64_t present = fs::file_size(path_) - static_cast<std::uint64_t>(data_offset_);
  const std::uint64_t promised = header_.n * header_.width;
  if (present != promised) {
    refuse(fmt::format("it {}: its header promises {} of data, and {} follow",
                       present < promised ? "is truncated" : "holds more than one array's data",
                       counted(promised, "byte"), with_commas(present)));
  }
}

std::string ArrayFile::input_name() const {
  std::string name = fs::path(path_).filename().string();
  // A case's name is one line.
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, '_');
  std::ifstream in(path_, std::ios::binary);
  return name + "@" + content_hash(in);
}

bool ArrayFile::holds(Dtype dtype) const {
  if (header_.width != size_of(dtype)) return false;
  const bool is_bare_bits = header_.width == 2 && (header_.kind == 'u' || header_.kind == 'V');
  return header_.kind == info_of(dtype).npy.front() || (is_float(dtype) && is_bare_bits);
}

std::vector<Dtype> ArrayFile::types(const std::vector<Dtype>& usable,
                                    const std::vector<Dtype>& named) const {
  std::vector<Dtype> possible = usable;
  std::erase_if(possible, [&](Dtype dtype) { return !holds(dtype); });
  if (possible.empty()) {
    const char* others = header_.kind == 'c' ? "complex numbers" : "integers";
    refuse(fmt::format("it holds {} ({}); save it as {}", header_.kind == 'f' ? "floats" : others,
                       header_.descr, numpy_names_of(usable)));
  }
  if (named.empty() && header_.width == 2 && header_.kind != 'f') {
    refuse(
        fmt::format("it holds bare 2-byte values ({}); say what they are with --dtype bf16 or f16",
                    header_.descr));
  }
  std::vector<Dtype> chosen = possible;
  std::erase_if(chosen, [&](Dtype dtype) { return !named.empty() && !contains(named, dtype); });
  if (chosen.empty()) {
    refuse(fmt::format("its type {} can be read with --dtype {}, not {}", header_.descr,
                       join(names_of(possible), " or "), join(names_of(named), " or ")));
  }
  return chosen;
}

Array ArrayFile::read(Dtype dtype) const {
  if (holds(dtype)) return {dtype, read_in_row_order()};
  if (!is_integer(dtype) || (header_.kind != 'i' && header_.kind != 'u')) {
    refuse(fmt::format("its type {} cannot be read as {}", header_.descr, name_of(dtype)));
  }
  return convert_integers(read_in_row_order(), dtype);
}

std::vector<std::byte> ArrayFile::read_in_row_order() const {
  std::vector<std::byte> bytes(header_.n * header_.width);
  std::ifstream in(path_, std::ios::binary);
  in.seekg(data_offset_).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  if (!in) refuse("it was truncated while it was being read");
  if (header_.big_endian) {
    const std::size_t part = header_.width / (header_.kind == 'c' ? 2 : 1);
    for (std::size_t at = 0; at < bytes.size(); at += part) {
      std::reverse(&bytes[at], &bytes[at] + part);
    }
  }
  if (header_.fortran_order && header_.shape.size() > 1) return columns_to_rows(bytes, header_);
  return bytes;
}

Array ArrayFile::convert_integers(const std::vector<std::byte>& bytes, Dtype dtype) const {
  const IntegerLimits limits = limits_of(dtype);
  const std::size_t bit_count = 8 * header_.width;
  return Array::generate(dtype, header_.n, [&](std::size_t i) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[i * header_.width], header_.width);
    const bool negative = header_.kind == 'i' && bits >> (bit_count - 1) != 0;
    const __int128_t value = bits - (negative ? __int128_t{1} << bit_count : 0);
    if (!limits.hold(value)) {
      refuse(fmt::format("its element {}, {}, does not fit {}", i, value, name_of(dtype)));
    }
    return value;
  });
}

void ArrayFile::refuse(std::string_view reason) const {
  throw UsageError("cannot use {}: {}", quote(path_), reason);
}

std::vector<ArrayFile> arrays_named(const std::string& argument) { return {ArrayFile(argument)}; }

}  // namespace ulpgate
