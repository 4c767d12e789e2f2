#include "bench/input/npy_header.h"

#include <charconv>

#include "bench/input/bytes.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::size_t kLongestHeader = std::size_t{1} << 20;

std::string read_exactly(std::istream& in, std::size_t count) {
  std::string bytes = read_up_to(in, count);
  if (bytes.size() < count) throw UsageError("it is truncated inside its header");
  return bytes;
}

std::string read_dictionary(std::istream& in) {
  const std::string magic = read_up_to(in, kNpyMagic.size());
  if (magic.empty()) throw UsageError("it is empty");
  if (!kNpyMagic.starts_with(magic)) {
    throw UsageError("it is not in the .npy format; save the array with numpy.save");
  }
  const int version = static_cast<unsigned char>(read_exactly(in, 2)[0]);
  if (version < 1 || version > 3) {
    throw UsageError("it has .npy format version {}; versions 1 to 3 are read", version);
  }
  const std::size_t length = little_endian(read_exactly(in, version == 1 ? 2 : 4));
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

void read_descr(std::string_view value, ArrayHeader& header) {
  constexpr std::string_view kWanted = "save it as float16, float32 or float64";
  if (value.starts_with('[')) {
    header.unreadable = fmt::format("it holds records, not numbers; {}", kWanted);
    return;
  }
  if (!value.starts_with('\'') && !value.starts_with('"')) {
    throw UsageError("its header has a malformed 'descr'");
  }
  header.descr = value.substr(1, value.find(value.front(), 1) - 1);
  const std::string type(trim(header.descr, "<>|="));
  const std::vector<std::string> readable{"f1", "f2", "f4", "f8", "V1", "V2", "i1", "i2", "i4",
                                          "i8", "u1", "u2", "u4", "u8", "b1", "c8", "c16"};
  if (!contains(readable, type)) {
    header.unreadable = fmt::format("its type {} is not a numeric type of up to 64 bits; {}",
                                    quote(header.descr), kWanted);
    return;
  }
  // A bool is a byte that holds 0 or 1.
  header.kind = type[0] == 'b' ? 'u' : type[0];
  header.width = std::stoul(type.substr(1));
  // ml_dtypes saves its other small floats as V1.
  if (type == "f1") header.named_type = Dtype::e5m2;
  header.big_endian = header.descr.starts_with('>');
}

void read_shape(std::string_view value, ArrayHeader& header) {
  const std::size_t close = value.find(')');
  if (!value.starts_with('(') || close == std::string_view::npos) {
    throw UsageError("its header has a malformed 'shape'");
  }
  const std::string_view inside = value.substr(1, close - 1);
  std::vector<std::uint64_t> extents;
  for (const std::string& field : split(inside, ",")) {
    // Python 2 wrote 3L.
    const std::string_view digits = trim(field, " L");
    if (digits.empty()) continue;
    std::uint64_t extent = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), extent);
    if (error != std::errc{} || end != digits.end()) {
      throw UsageError("its header has a malformed 'shape', {}", quote(inside));
    }
    extents.push_back(extent);
  }
  header.set_shape(std::move(extents));
}

}  // namespace

ArrayHeader read_npy_header(std::istream& in) {
  const std::string dictionary = read_dictionary(in);
  ArrayHeader header;
  read_descr(value_of(dictionary, "descr"), header);
  if (!header.unreadable.empty()) return header;
  read_shape(value_of(dictionary, "shape"), header);
  const std::string_view fortran = value_of(dictionary, "fortran_order");
  header.fortran_order = fortran.starts_with("True");
  if (!header.fortran_order && !fortran.starts_with("False")) {
    throw UsageError("its header has a malformed 'fortran_order'");
  }
  return header;
}

}  // namespace ulpgate
