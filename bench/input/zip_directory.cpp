#include "bench/input/zip_directory.h"

#include "bench/input/bytes.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::string_view kLocalMagic = "PK\3\4";
constexpr std::string_view kEndMagic = "PK\5\6";
constexpr std::uint64_t kLongestDirectory = 100'000'000;

[[noreturn]] void refuse_directory() { throw UsageError("its zip directory is damaged"); }

// Hands out a record's fields in turn.
class ZipFields {
 public:
  explicit ZipFields(std::string bytes) : bytes_(std::move(bytes)) {}

  [[nodiscard]] std::size_t left() const { return bytes_.size() - taken_; }
  void skip(std::size_t count) {
    if (count > left()) refuse_directory();
    taken_ += count;
  }
  std::string text(std::size_t count) {
    skip(count);
    return bytes_.substr(taken_ - count, count);
  }
  std::uint64_t number(std::size_t width) { return little_endian(text(width)); }
  void expect(std::string_view magic) {
    if (text(magic.size()) != magic) refuse_directory();
  }

 private:
  std::string bytes_;
  std::size_t taken_ = 0;
};

struct ZipDirectory {
  std::uint64_t size = 0;
  std::uint64_t offset = 0;
};

// The end record may be followed by a comment.
std::uint64_t end_record_offset(std::istream& in, std::uint64_t file_size) {
  constexpr std::uint64_t kEndSize = 22;
  const std::uint64_t from = file_size - std::min(file_size, kEndSize + 0xffff);
  const std::string tail = read_at(in, from, file_size - from);
  const std::size_t at =
      tail.size() < kEndSize ? std::string::npos : tail.rfind(kEndMagic, tail.size() - kEndSize);
  if (at == std::string::npos) throw UsageError("it is truncated: its zip directory is missing");
  return from + at;
}

ZipDirectory find_zip_directory(std::istream& in, std::uint64_t file_size) {
  constexpr std::uint64_t kLocatorSize = 20;
  std::uint64_t end = end_record_offset(in, file_size);
  std::size_t width = 4;
  std::uint64_t fields = end + 12;
  if (end >= kLocatorSize && read_at(in, end - kLocatorSize, 4) == "PK\6\7") {
    end = little_endian(read_at(in, end - kLocatorSize + 8, 8));
    if (end > file_size || read_at(in, end, 4) != "PK\6\6") refuse_directory();
    width = 8;
    fields = end + 40;
  }
  ZipFields record(read_at(in, fields, 2 * width));
  const ZipDirectory directory{.size = record.number(width), .offset = record.number(width)};
  if (directory.size > end || directory.offset != end - directory.size) {
    throw UsageError("it is damaged: its zip directory is not where its last record says");
  }
  if (directory.size > kLongestDirectory) {
    throw UsageError("its zip directory has {}; the limit is {}", counted(directory.size, "byte"),
                     with_commas(kLongestDirectory));
  }
  return directory;
}

// A field that is all ones has its real value among the extra fields.
void widen_to_zip64(Member& member, ZipFields extras) {
  while (extras.left() >= 4) {
    const bool is_zip64 = extras.number(2) == 1;
    ZipFields wide(extras.text(extras.number(2)));
    for (std::uint64_t* field : {&member.size, &member.zip->packed_size, &member.offset}) {
      if (is_zip64 && *field == 0xffffffff) *field = wide.number(8);
    }
  }
}

Member next_zip_member(ZipFields& fields) {
  Member member{.zip = ZipEntry{}};
  ZipEntry& entry = *member.zip;
  fields.expect("PK\1\2");
  fields.skip(4);  // versions
  entry.flags = fields.number(2);
  entry.method = fields.number(2);
  fields.skip(4);  // time and date
  entry.crc = fields.number(4);
  entry.packed_size = fields.number(4);
  member.size = fields.number(4);
  const std::size_t name_size = fields.number(2);
  const std::size_t extras_size = fields.number(2);
  const std::size_t comment_size = fields.number(2);
  fields.skip(8);  // disk and attributes
  member.offset = fields.number(4);
  entry.file_name = fields.text(name_size);
  widen_to_zip64(member, ZipFields(fields.text(extras_size)));
  fields.skip(comment_size);
  member.name = entry.file_name.substr(0, name_size - (entry.file_name.ends_with(".npy") ? 4 : 0));
  return member;
}

}  // namespace

bool starts_like_zip(std::string_view start) {
  return start.starts_with(kLocalMagic) || start.starts_with(kEndMagic);
}

std::vector<Member> zip_members(std::istream& in, std::uint64_t file_size) {
  const ZipDirectory directory = find_zip_directory(in, file_size);
  ZipFields fields(read_at(in, directory.offset, directory.size));
  std::vector<Member> members;
  while (fields.left() > 0) {
    Member member = next_zip_member(fields);
    const ZipEntry& entry = *member.zip;
    if (__uint128_t{member.offset} + entry.packed_size > directory.offset) {
      throw UsageError("its zip directory puts {} past the end of the data", quote(*member.name));
    }
    if (entry.file_name.ends_with("/data.pkl")) {
      throw UsageError("it is a PyTorch checkpoint; save it with safetensors.torch.save_file");
    }
    if (!entry.file_name.ends_with('/')) members.push_back(std::move(member));
  }
  return members;
}

std::uint64_t zip_data_offset(std::istream& in, const Member& member) {
  const ZipEntry& entry = *member.zip;
  if ((entry.flags & 1) != 0) throw UsageError("it is encrypted");
  if (entry.method != 0 && entry.method != kZipDeflated) {
    throw UsageError("it is packed by zip method {}; only stored and deflated arrays are read",
                     entry.method);
  }
  // Deflate cannot do better, so a false size is known before any memory is taken for it.
  constexpr __uint128_t kBestRatio = 1032;
  if (entry.method == 0 ? member.size != entry.packed_size
                        : member.size > kBestRatio * entry.packed_size) {
    throw UsageError("it is damaged: {} in the archive cannot unpack to {}",
                     counted(entry.packed_size, "byte"), with_commas(member.size));
  }
  constexpr std::size_t kLocalSize = 30;
  ZipFields local(read_at(in, member.offset, kLocalSize + entry.file_name.size()));
  local.expect(kLocalMagic);
  local.skip(22);  // what the directory also has, or zeros
  const std::size_t name_size = local.number(2);
  const std::size_t extras_size = local.number(2);
  if (local.text(name_size) != entry.file_name) refuse_directory();
  return member.offset + kLocalSize + name_size + extras_size;
}

}  // namespace ulpgate
