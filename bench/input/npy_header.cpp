#include "bench/input/npy_header.h"

#include <charconv>

#include "core/problem.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kLongestHeader = std::size_t{1} << 20;

std::string read_up_to(std::istream& in, std::size_t count) {
  std::string bytes(count, '\0');
  in.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(in.gcount()));
  return bytes;
}

std::string read_exactly(std::istream& in, std::size_t count) {
  std::string bytes = read_up_to(in, count);
  if (bytes.size() < count) throw UsageError("it is truncated inside its header");
  return bytes;
}

std::string read_dictionary(std::istream& in) {
  const std::string magic = read_up_to(in, kMagic.size());
  if (magic.empty()) throw UsageError("it is empty");
  if (magic.starts_with("PK")) {
    throw UsageError("it is a zip archive, like .npz; save one array with numpy.save");
  }
  if (!kMagic.starts_with(magic)) {
    throw UsageError("it is not in the .npy format; save the array with numpy.save");
  }
  const int version = static_cast<unsigned char>(read_exactly(in, 2)[0]);
  if (version < 1 || version > 3) {
    throw UsageError("it has .npy format version {}; versions 1 to 3 are read", version);
  }
  std::size_t length = 0;
  int shift = 0;
  for (const char byte : read_exactly(in, version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  if (length > kLongestHeader) {
    throw UsageError("its header has {}; the limit is {}", counted(length, "byte"),
                     with_commas(kLongestHeader));
  }
  return read_exactly(in, length);
}

// The text of the dictionary from the value of `key` on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw UsageError("its header has no '{}'", key);
  return trim(dictionary.substr(colon + 1));
}

void read_descr(std::string_view value, NpyHeader& header) {
  constexpr std::string_view kWanted = "save it as float16, float32 or float64";
  if (value.starts_with('[')) throw UsageError("it holds records, not numbers; {}", kWanted);
  if (!value.starts_with('\'') && !value.starts_with('"')) {
    throw UsageError("its header has a malformed 'descr'");
  }
  header.descr = value.substr(1, value.find(value.front(), 1) - 1);
  const std::string type(trim(header.descr, "<>|="));
  const std::vector<std::string> readable{"f2", "f4", "f8", "V2", "i1", "i2", "i4", "i8",
                                          "u1", "u2", "u4", "u8", "b1", "c8", "c16"};
  if (!contains(readable, type)) {
    throw UsageError("its type {} is not a numeric type of up to 64 bits; {}", quote(header.descr),
                     kWanted);
  }
  // A bool is a byte that holds 0 or 1.
  header.kind = type[0] == 'b' ? 'u' : type[0];
  header.width = std::stoul(type.substr(1));
  header.big_endian = header.descr.starts_with('>');
}

void read_shape(std::string_view value, NpyHeader& header) {
  const std::size_t close = value.find(')');
  if (!value.starts_with('(') || close == std::string_view::npos) {
    throw UsageError("its header has a malformed 'shape'");
  }
  const std::string_view inside = value.substr(1, close - 1);
  for (const std::string& field : split(inside, ",")) {
    // Python 2 wrote 3L.
    const std::string_view digits = trim(field, " L");
    if (digits.empty()) continue;
    std::uint64_t extent = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), extent);
    if (error != std::errc{} || end != digits.end()) {
      throw UsageError("its header has a malformed 'shape', {}", quote(inside));
    }
    if (__uint128_t{header.n} * extent > kMaxElements) {
      throw UsageError("its shape {} is past the limit of {}", quote(inside),
                       counted(kMaxElements, "element"));
    }
    header.n *= extent;
    // An extent of 1 has no say in the order of the elements.
    if (extent != 1) header.shape.push_back(extent);
  }
}

}  // namespace

NpyHeader read_npy_header(std::istream& in) {
  const std::string dictionary = read_dictionary(in);
  NpyHeader header;
  read_descr(value_of(dictionary, "descr"), header);
  read_shape(value_of(dictionary, "shape"), header);
  const std::string_view fortran = value_of(dictionary, "fortran_order");
  header.fortran_order = fortran.starts_with("True");
  if (!header.fortran_order && !fortran.starts_with("False")) {
    throw UsageError("its header has a malformed 'fortran_order'");
  }
  return header;
}

}  // namespace ulpgate
