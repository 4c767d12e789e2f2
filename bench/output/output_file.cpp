#include "bench/output/output_file.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  // Whatever stands in the way, opening reports it.
  std::error_code ignored;
  fs::create_directories(fs::path(path_).parent_path(), ignored);
  existed_ = fs::is_regular_file(path_, ignored);
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (file_.get() < 0) fail(errno);
  regular_ = fs::is_regular_file(path_, ignored);
  if (regular_ && flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw UsageError("{} is being written by another run", quote(path_));
  }
}

OutputFile::~OutputFile() {
  if (regular_ && !existed_ && lseek(file_.get(), 0, SEEK_END) == 0) unlink(path_.c_str());
}

void OutputFile::truncate(std::uint64_t size) {
  if (regular_ && ftruncate(file_.get(), static_cast<off_t>(size)) != 0) fail(errno);
}

void OutputFile::append(std::string_view piece) {
  const off_t size_before = lseek(file_.get(), 0, SEEK_END);
  while (!piece.empty()) {
    const ssize_t count = write(file_.get(), piece.data(), piece.size());
    if (count < 0) {
      const int error = errno;
      truncate(static_cast<std::uint64_t>(size_before));
      fail(error);
    }
    piece.remove_prefix(static_cast<std::size_t>(count));
  }
}

void OutputFile::sync() {
  if (regular_ && fsync(file_.get()) != 0) fail(errno);
}

void OutputFile::fail(int error) const {
  throw UsageError("cannot write {}: {}{}", quote(path_), std::strerror(error),
                   error == ENOSPC || error == EDQUOT ? " (the disk is full)" : "");
}

}  // namespace ulpgate
