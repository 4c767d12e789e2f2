// An array in a .npy, .npz or safetensors file. Everything here throws a UsageError that names it.
#pragma once

#include <string>
#include <vector>

#include "bench/input/array_address.h"
#include "bench/input/member.h"
#include "validate/numbers/array.h"

namespace ulpgate {

class ArrayFile;

// Every array that FILE or FILE:NAME names, in natural order. A glob that matches floats gives only
// those, and adds a sentence about the rest to `notes`.
std::vector<ArrayFile> arrays_named(const std::string& argument,
                                    std::vector<std::string>* notes = nullptr);

class ArrayFile {
 public:
  // The argument must name one array. Reads only headers, and checks them against the file's size.
  explicit ArrayFile(const std::string& argument);

  // An argument that names just this array.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t n() const { return header_.n; }

  [[nodiscard]] const std::vector<std::uint64_t>& shape() const { return header_.shape; }

  // The base name and a hash of the content: data.npy@1f2e3d4c5b6a, data.npz:x@1f2e3d4c5b6a
  [[nodiscard]] std::string input_name() const;

  // Those of `named` that the file holds, or its own type if none is named. It must be `usable`.
  [[nodiscard]] std::vector<Dtype> types(const std::vector<Dtype>& usable,
                                         const std::vector<Dtype>& named) const;

  // Flattened as numpy.ravel does. Integers of any type are read as any other that holds them.
  [[nodiscard]] Array read(Dtype dtype) const;

 private:
  friend std::vector<ArrayFile> arrays_named(const std::string&, std::vector<std::string>*);

  ArrayFile(std::string file, Member member);

  void read_header();
  [[nodiscard]] bool holds(Dtype dtype) const;
  [[nodiscard]] std::string hash() const;
  [[nodiscard]] std::vector<std::byte> read_in_row_order() const;
  [[nodiscard]] Array convert_integers(const std::vector<std::byte>& bytes, Dtype dtype) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  std::string file_;
  Member member_;
  std::string path_;
  ArrayHeader header_;
  // Within the member.
  std::streamoff data_offset_ = 0;
};

}  // namespace ulpgate
