#include "bench/output/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "bench/output/terminal.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) { open_and_lock(); }

void OutputFile::open_and_lock() {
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
  if (regular_) size_ = static_cast<std::uint64_t>(lseek(file_.get(), 0, SEEK_END));
}

OutputFile::~OutputFile() {
  if (regular_ && !existed_ && lseek(file_.get(), 0, SEEK_END) == 0) unlink(path_.c_str());
}

bool OutputFile::reclaim() {
  struct stat ours {};
  struct stat there {};
  if (!regular_ || fstat(file_.get(), &ours) != 0) return false;
  const bool exists = stat(path_.c_str(), &there) == 0;
  const bool is_ours = exists && there.st_dev == ours.st_dev && there.st_ino == ours.st_ino;
  if (is_ours && std::cmp_equal(there.st_size, size_)) return false;

  const fs::path lost = path_;
  if (exists && (!is_ours || there.st_size != 0)) {
    for (int copy = 2; fs::exists(path_); ++copy) {
      path_ = fs::path(lost).replace_filename(
          fmt::format("{}-{}{}", lost.stem().string(), copy, lost.extension().string()));
    }
  }
  file_ = Descriptor();
  open_and_lock();
  print_note(fmt::format("{} was {} during the run, so all the results go to {}",
                         quote(lost.string()), exists ? "replaced" : "removed", quote(path_)));
  return true;
}

void OutputFile::replace(std::string_view contents) {
  std::error_code error;
  const fs::path target = fs::canonical(path_, error);
  if (error) fail(error.value());
  OutputFile draft(fmt::format("{}.{}.new", target.string(), getpid()));
  draft.truncate(0);
  draft.append(contents);
  draft.sync();
  fs::permissions(draft.path_, fs::status(target, error).permissions(), error);
  if (rename(draft.path_.c_str(), target.c_str()) != 0) fail(errno);
  std::swap(file_, draft.file_);
  size_ = draft.size_;
}

void OutputFile::truncate(std::uint64_t size) {
  if (regular_ && ftruncate(file_.get(), static_cast<off_t>(size)) != 0) fail(errno);
  size_ = size;
}

void OutputFile::append(std::string_view piece) {
  for (std::string_view left = piece; !left.empty();) {
    const ssize_t count = write(file_.get(), left.data(), left.size());
    if (count < 0) {
      const int error = errno;
      truncate(size_);
      fail(error);
    }
    left.remove_prefix(static_cast<std::size_t>(count));
  }
  size_ += piece.size();
}

void OutputFile::sync() {
  if (regular_ && fsync(file_.get()) != 0) fail(errno);
}

void OutputFile::fail(int error) const {
  throw UsageError("cannot write {}: {}{}", quote(path_), std::strerror(error),
                   error == ENOSPC || error == EDQUOT ? " (the disk is full)" : "");
}

}  // namespace ulpgate
