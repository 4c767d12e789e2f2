// An array saved by NumPy. Everything here throws a UsageError that names the file.
#pragma once

#include <string>
#include <vector>

#include "bench/input/npy_header.h"
#include "validate/numbers/array.h"

namespace ulpgate {

// Whether an argument that may also be a name or a list of values is meant as a file.
bool names_a_file(std::string_view argument);

class ArrayFile {
 public:
  // Reads only the header, and checks it against the file's size.
  explicit ArrayFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t n() const { return header_.n; }

  [[nodiscard]] const std::vector<std::uint64_t>& shape() const { return header_.shape; }

  // The base name and a hash of the content: data.npy@1f2e3d4c5b6a
  [[nodiscard]] std::string input_name() const;

  // Those of `named` that the file holds, or its own type if none is named. It must be `usable`.
  [[nodiscard]] std::vector<Dtype> types(const std::vector<Dtype>& usable,
                                         const std::vector<Dtype>& named) const;

  // Flattened as numpy.ravel does. Integers of any type are read as any other that holds them.
  [[nodiscard]] Array read(Dtype dtype) const;

 private:
  [[nodiscard]] bool holds(Dtype dtype) const;
  [[nodiscard]] std::vector<std::byte> read_in_row_order() const;
  [[nodiscard]] Array convert_integers(const std::vector<std::byte>& bytes, Dtype dtype) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  std::string path_;
  NpyHeader header_;
  std::streamoff data_offset_ = 0;
};

// Every array that an argument names.
std::vector<ArrayFile> arrays_named(const std::string& argument);

}  // namespace ulpgate
