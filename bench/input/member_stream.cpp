#include "bench/input/member_stream.h"

#include <zlib.h>

#include <fstream>
#include <span>
#include <vector>

#include "bench/input/zip_directory.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

class MemberBuffer : public std::streambuf {
 public:
  MemberBuffer(const std::string& file, const Member& member)
      : file_(file, std::ios::binary),
        zip_(member.zip),
        size_(member.size),
        packed_left_(zip_ ? zip_->packed_size : size_) {
    const std::uint64_t offset = zip_ ? zip_data_offset(file_, member) : member.offset;
    file_.seekg(static_cast<std::streamoff>(offset));
    // The sign asks for deflate without zlib's own wrapping.
    if (is_deflated() && inflateInit2(&inflater_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  MemberBuffer(const MemberBuffer&) = delete;
  MemberBuffer& operator=(const MemberBuffer&) = delete;
  ~MemberBuffer() override {
    if (is_deflated()) inflateEnd(&inflater_);
  }

 protected:
  int_type underflow() override {
    if (unpacked_ == size_) return traits_type::eof();
    chunk_.resize(std::min(kChunk, size_ - unpacked_));
    if (is_deflated()) {
      inflate_chunk();
    } else {
      read_packed(chunk_);
    }
    unpacked_ += chunk_.size();
    if (zip_) check_chunk();
    setg(chunk_.data(), chunk_.data(), chunk_.data() + chunk_.size());
    return traits_type::to_int_type(chunk_.front());
  }

  // Only for tellg.
  pos_type seekoff(off_type, std::ios::seekdir, std::ios::openmode) override {
    return static_cast<off_type>(unpacked_) - (egptr() - gptr());
  }

 private:
  static constexpr std::uint64_t kChunk = std::uint64_t{1} << 16;

  [[nodiscard]] bool is_deflated() const { return zip_ && zip_->method == kZipDeflated; }

  void read_packed(std::span<char> to) {
    if (!file_.read(to.data(), std::ssize(to))) {
      throw UsageError("it was truncated while it was being read");
    }
    packed_left_ -= to.size();
  }

  void inflate_chunk() {
    inflater_.next_out = reinterpret_cast<Bytef*>(chunk_.data());
    inflater_.avail_out = static_cast<uInt>(chunk_.size());
    while (inflater_.avail_out > 0) {
      if (inflater_.avail_in == 0) {
        packed_.resize(std::min(kChunk, packed_left_));
        read_packed(packed_);
        inflater_.next_in = reinterpret_cast<Bytef*>(packed_.data());
        inflater_.avail_in = static_cast<uInt>(packed_.size());
      }
      const int status = inflate(&inflater_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && inflater_.avail_out > 0) {
        throw UsageError("its compressed data is damaged: {}",
                         inflater_.msg == nullptr ? "it ends too soon" : inflater_.msg);
      }
    }
  }

  void check_chunk() {
    crc_ = crc32(crc_, reinterpret_cast<Bytef*>(chunk_.data()), static_cast<uInt>(chunk_.size()));
    if (unpacked_ == size_ && crc_ != zip_->crc) {
      throw UsageError("it is damaged: its CRC is {:08x}, and the zip directory has {:08x}", crc_,
                       zip_->crc);
    }
  }

  std::ifstream file_;
  std::optional<ZipEntry> zip_;
  std::uint64_t size_;
  std::uint64_t packed_left_;
  std::uint64_t unpacked_ = 0;
  uLong crc_ = 0;
  z_stream inflater_{};
  std::vector<char> packed_;
  std::vector<char> chunk_;
};

}  // namespace

MemberStream::MemberStream(const std::string& file, const Member& member)
    : std::istream(nullptr), buffer_(std::make_unique<MemberBuffer>(file, member)) {
  rdbuf(buffer_.get());
  // Otherwise the stream swallows what its buffer throws.
  exceptions(badbit);
}

}  // namespace ulpgate
