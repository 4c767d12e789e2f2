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

  void truncate(std::uint64_t size);
  // In one write, so that a killed process leaves no part of it. A part that a full disk took is
  // removed again.
  void append(std::string_view piece);
  // Some file systems report a full disk only now.
  void sync();

 private:
  [[noreturn]] void fail(int error) const;

  std::string path_;
  Descriptor file_;
  bool existed_ = false;
  bool regular_ = false;
};

}  // namespace ulpgate
