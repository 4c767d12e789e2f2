#include "bench/input/safetensors.h"

#include <array>
#include <nlohmann/json.hpp>
#include <tuple>

#include "bench/input/bytes.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

using TensorJson = nlohmann::ordered_json;

// The format's own limit.
constexpr std::uint64_t kLongestTensorHeader = 100'000'000;
constexpr std::size_t kLengthBytes = 8;

ArrayHeader header_of_type(const std::string& type) {
  constexpr std::array<std::pair<std::string_view, Dtype>, 4> kNotNumpys{
      {{"BF16", Dtype::bf16},
       {"F8_E4M3", Dtype::e4m3},
       {"F8_E5M2", Dtype::e5m2},
       {"F8_E8M0", Dtype::e8m0}}};
  for (const auto& [name, dtype] : kNotNumpys) {
    if (type == name)
      return {.descr = type, .kind = 'f', .width = size_of(dtype), .named_type = dtype};
  }
  constexpr std::array kReadable{"F16", "F32", "F64", "C64", "I8",  "I16",
                                 "I32", "I64", "U8",  "U16", "U32", "U64"};
  ArrayHeader header{.descr = type};
  if (type == "BOOL") {
    header.kind = 'u';
    header.width = 1;
  } else if (contains(kReadable, type)) {
    const std::string plain = lower_case(type);
    header.kind = plain.front();
    header.width = std::stoul(plain.substr(1)) / 8;
  } else {
    header.unreadable =
        fmt::format("its type {} cannot be read; save it as F16, BF16, F32 or F64", quote(type));
  }
  return header;
}

std::vector<std::uint64_t> counts_in(const TensorJson& entry, const char* key) {
  const auto list = entry.find(key);
  const auto is_count = [](const TensorJson& value) { return value.is_number_unsigned(); };
  if (list == entry.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(), is_count)) {
    throw UsageError("its '{}' is not a list of whole numbers", key);
  }
  return list->get<std::vector<std::uint64_t>>();
}

Member tensor_described_by(const std::string& name, const TensorJson& entry) try {
  const auto type = entry.find("dtype");
  if (type == entry.end() || !type->is_string()) throw UsageError("it has no 'dtype'");
  ArrayHeader header = header_of_type(type->get<std::string>());
  header.set_shape(counts_in(entry, "shape"));
  const std::vector<std::uint64_t> ends = counts_in(entry, "data_offsets");
  if (ends.size() != 2 || ends[0] > ends[1]) {
    throw UsageError("its 'data_offsets' are not a start and an end");
  }
  const std::uint64_t size = ends[1] - ends[0];
  if (header.unreadable.empty() && size != header.bytes()) {
    throw UsageError("its shape and type call for {}, and its 'data_offsets' span {}",
                     counted(header.bytes(), "byte"), with_commas(size));
  }
  return {.name = name, .offset = ends[0], .size = size, .header = std::move(header)};
} catch (const UsageError& fault) {
  throw UsageError("its header is wrong about {}: {}", quote(name), fault.what());
}

// Each entry is dropped once it is read. Kept, it would hide a name that is given twice, and adding
// a key to an ordered object takes time in proportion to its size.
std::vector<Member> tensors_in(const std::string& text) {
  using Event = TensorJson::parse_event_t;
  std::vector<Member> tensors;
  std::string name;
  const auto take = [&](int depth, Event event, const TensorJson& value) {
    if (depth > 8) throw UsageError("its header is nested too deeply");
    if (depth > 1) {
      return event != Event::key || value == "dtype" || value == "shape" || value == "data_offsets";
    }
    if (event == Event::key) name = value.get<std::string>();
    if (event == Event::key || event == Event::object_start || depth == 0) return true;
    if (name != "__metadata__") tensors.push_back(tensor_described_by(name, value));
    return false;
  };
  if (TensorJson::parse(text, take, /*allow_exceptions=*/false).is_discarded()) {
    throw UsageError("its header is not valid JSON");
  }
  return tensors;
}

// The format allows no gap and no overlap, so either means that an offset is wrong.
void require_tiling(std::vector<Member>& tensors, std::uint64_t present) {
  std::sort(tensors.begin(), tensors.end(), [](const Member& a, const Member& b) {
    return std::tie(a.offset, a.size) < std::tie(b.offset, b.size);
  });
  std::uint64_t promised = 0;
  for (const Member& tensor : tensors) {
    if (tensor.offset != promised) {
      throw UsageError("its header is inconsistent: {} starts at byte {} of the data, {}",
                       quote(*tensor.name), with_commas(tensor.offset),
                       tensor.offset < promised ? "inside another tensor" : "after a gap");
    }
    promised += tensor.size;
  }
  if (promised != present) {
    throw UsageError("it {}: its header promises {} of data, and {} follow",
                     present < promised ? "is truncated" : "goes on after its last tensor",
                     counted(promised, "byte"), with_commas(present));
  }
}

}  // namespace

std::vector<Member> safetensors_members(std::istream& in, std::uint64_t file_size) {
  const std::string start = read_at(in, 0, kLengthBytes + 1);
  if (start.size() <= kLengthBytes) throw UsageError("it is truncated inside its header");
  if (start.back() != '{') throw UsageError("it is not in the safetensors format");
  const std::uint64_t length = little_endian(start.substr(0, kLengthBytes));
  if (length > kLongestTensorHeader) {
    throw UsageError("its header has {}; the limit is {}", counted(length, "byte"),
                     with_commas(kLongestTensorHeader));
  }
  const std::uint64_t data = kLengthBytes + length;
  if (data > file_size) throw UsageError("it is truncated inside its header");

  std::vector<Member> tensors = tensors_in(read_at(in, kLengthBytes, length));
  require_tiling(tensors, file_size - data);
  for (Member& tensor : tensors) tensor.offset += data;
  return tensors;
}

}  // namespace ulpgate
