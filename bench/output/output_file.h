// A file that grows by whole pieces. Everything here throws a UsageError that names the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bench/exec/descriptor.h"

namespace ulpgate {

class OutputFile {
 public:
  // Creates the file and its folders if need be, and locks it against other runs. What it holds
  // is left alone.
  explicit OutputFile(std::string path);
  // Removes a file that it created and nothing was written to.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }
  // Whether it was there before, as a regular file.
  [[nodiscard]] bool existed() const { return existed_; }
  // A pipe or a device can take nothing back.
  [[nodiscard]] bool is_regular() const { return regular_; }

  // If the file has been deleted, moved or written to by another program, starts an empty one and
  // returns true. That has the same path, or where something else now has that, one beside it.
  bool reclaim();

  // At once, so that a killed process leaves the old contents or the new.
  void replace(std::string_view contents);
  void truncate(std::uint64_t size);
  // In one write, so that a killed process leaves no part of it. A part that a full disk took is
  // removed again.
  void append(std::string_view piece);
  // Some file systems report a full disk only now.
  void sync();

 private:
  void open_and_lock();
  [[noreturn]] void fail(int error) const;

  std::string path_;
  Descriptor file_;
  bool existed_ = false;
  bool regular_ = false;
  std::uint64_t size_ = 0;
};

}  // namespace ulpgate
