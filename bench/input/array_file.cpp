#include "bench/input/array_file.h"

#include <fmt/ranges.h>

#include <cstring>
#include <filesystem>
#include <sstream>

#include "bench/input/content_hash.h"
#include "bench/input/find_members.h"
#include "bench/input/member_stream.h"
#include "bench/input/name_list.h"
#include "bench/input/npy_header.h"
#include "core/names.h"
#include "core/text.h"
#include "core/usage_error.h"
#include "validate/numbers/float_format.h"
#include "validate/numbers/integer_format.h"

namespace ulpgate {
namespace {

std::vector<std::byte> columns_to_rows(const std::vector<std::byte>& columns,
                                       const ArrayHeader& header) {
  // An extent of 1 has no say in the order of the elements.
  std::vector<std::uint64_t> shape = header.shape;
  std::erase(shape, 1U);
  const std::size_t rank = shape.size();
  std::vector<std::uint64_t> stride(rank, 1);
  for (std::size_t axis = 1; axis < rank; ++axis) {
    stride[axis] = stride[axis - 1] * shape[axis - 1];
  }
  std::vector<std::byte> rows(columns.size());
  std::vector<std::uint64_t> index(rank, 0);
  std::uint64_t from = 0;
  for (std::uint64_t to = 0; to < header.n; ++to) {
    std::memcpy(&rows[to * header.width], &columns[from * header.width], header.width);
    for (std::size_t axis = rank; axis-- > 0;) {
      from += stride[axis];
      if (++index[axis] < shape[axis]) break;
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

std::vector<Member> members_named(const ArrayAddress& address) try {
  return find_members(address);
} catch (const UsageError& fault) {
  throw UsageError("cannot use {}: {}", quote(address.file), fault.what());
}

ArrayFile only_array_named(const std::string& argument) {
  std::vector<ArrayFile> arrays = arrays_named(argument);
  if (arrays.size() == 1) return std::move(arrays.front());
  std::vector<std::string> names;
  names.reserve(arrays.size());
  for (const ArrayFile& array : arrays) names.push_back(*ArrayAddress::parse(array.path()).name);
  throw UsageError("cannot use {}: one array is needed, and it matches {}: {}", quote(argument),
                   with_commas(names.size()), name_list(names));
}

}  // namespace

std::vector<ArrayFile> arrays_named(const std::string& argument, std::vector<std::string>* notes) {
  const ArrayAddress address = ArrayAddress::parse(argument);
  std::vector<ArrayFile> arrays;
  for (Member& member : members_named(address)) arrays.push_back({address.file, std::move(member)});

  // Few operations take the small floats.
  const auto is_floats = [](const ArrayFile& array) {
    return array.header_.kind == 'f' && array.header_.width > 1;
  };
  const bool has_floats = std::any_of(arrays.begin(), arrays.end(), is_floats);
  std::vector<ArrayFile> kept;
  std::vector<std::string> left_out;
  for (const ArrayFile& array : arrays) {
    if (has_floats ? is_floats(array) : array.header_.unreadable.empty()) {
      kept.push_back(array);
    } else {
      left_out.push_back(array.member_.name.value_or(""));
    }
  }
  if (kept.empty()) arrays.front().refuse(arrays.front().header_.unreadable);
  if (notes != nullptr && !left_out.empty()) {
    notes->push_back(fmt::format("{} leaves out {} of other types: {}", quote(argument),
                                 counted(left_out.size(), "array"), name_list(left_out)));
  }
  return kept;
}

ArrayFile::ArrayFile(const std::string& argument) : ArrayFile(only_array_named(argument)) {}

ArrayFile::ArrayFile(std::string file, Member member)
    : file_(std::move(file)),
      member_(std::move(member)),
      path_(ArrayAddress{file_, member_.name}.argument()) {
  if (member_.header) {
    header_ = *member_.header;
  } else {
    read_header();
  }
}

void ArrayFile::read_header() try {
  MemberStream in(file_, member_);
  // An archive may hold other things too, such as a README.
  if (member_.zip && member_.zip->file_name == member_.name &&
      static_cast<char>(in.peek()) != kNpyMagic.front()) {
    header_.unreadable = "it is not in the .npy format";
    return;
  }
  header_ = read_npy_header(in);
  data_offset_ = in.tellg();
  const std::uint64_t present = member_.size - static_cast<std::uint64_t>(data_offset_);
  if (header_.unreadable.empty() && present != header_.bytes()) {
    throw UsageError(
        "it {}: its header promises {} of data, and {} follow",
        present < header_.bytes() ? "is truncated" : "holds more than one array's data",
        counted(header_.bytes(), "byte"), with_commas(present));
  }
} catch (const UsageError& fault) {
  refuse(fault.what());
}

std::string ArrayFile::input_name() const {
  std::string name = std::filesystem::path(file_).filename().string();
  if (member_.name) name += ':' + *member_.name;
  // A case's name is one line, and is split at slashes.
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::iscntrl(c) != 0 || c == '/'; },
      '_');
  return name + "@" + hash();
}

std::string ArrayFile::hash() const try {
  MemberStream in(file_, member_);
  if (!member_.name) return content_hash(in);
  in.ignore(data_offset_);
  std::istringstream all(fmt::format("{} {} ({}) {}", header_.descr, header_.fortran_order,
                                     fmt::join(header_.shape, ","), content_hash(in)));
  return content_hash(all);
} catch (const UsageError& fault) {
  refuse(fault.what());
}

bool ArrayFile::holds(Dtype dtype) const {
  if (header_.named_type) return dtype == header_.named_type;
  if (header_.width != size_of(dtype)) return false;
  const bool is_bare_bits = header_.width <= 2 && (header_.kind == 'u' || header_.kind == 'V');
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
  if (named.empty() && header_.width <= 2 && header_.kind != 'f') {
    std::ranges::sort(possible, {}, [](Dtype dtype) { return !is_saved_as_bits(dtype); });
    refuse(fmt::format("it holds bare {}-byte values ({}); say what they are with --dtype {}",
                       header_.width, header_.descr, join(names_of(possible), " or ")));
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
  if (holds(dtype)) {
    Array array{dtype, read_in_row_order()};
    const auto is_two = [](std::byte code) { return code > std::byte{0xf}; };
    if (dtype == Dtype::e2m1 && std::ranges::any_of(array.bytes, is_two))
      refuse("it has bytes above 0x0f; an e2m1 has a byte of its own, so unpack them first");
    return array;
  }
  if (!is_integer(dtype) || (header_.kind != 'i' && header_.kind != 'u')) {
    refuse(fmt::format("its type {} cannot be read as {}", header_.descr, name_of(dtype)));
  }
  return convert_integers(read_in_row_order(), dtype);
}

std::vector<std::byte> ArrayFile::read_in_row_order() const {
  std::vector<std::byte> bytes(header_.bytes());
  try {
    MemberStream in(file_, member_);
    in.ignore(data_offset_).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  } catch (const UsageError& fault) {
    refuse(fault.what());
  }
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

}  // namespace ulpgate
