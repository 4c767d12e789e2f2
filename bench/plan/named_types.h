// --dtype and --to, which are chosen together since not every pair exists.
#pragma once

#include "bench/input/npy_file.h"
#include "bench/plan/selectors.h"
#include "validate/operation.h"

namespace ulpgate {

using Operations = std::vector<const Operation*>;

// "sort or argsort"
std::string list_of(const Operations& operations);

// "f32, f16", or "bf16 to f32, f32 to bf16 or f16"
std::string types_text(const Axes& axes);

class NamedTypes {
 public:
  // Throws a UsageError for a type that none of the operations has.
  NamedTypes(const Names& dtypes, const Names& targets, const Operations& operations);

  [[nodiscard]] bool is_lacking_in(const Axes& axes) const {
    return !targets_.empty() && !axes.types.front().to;
  }

  // Where only one of the two is named, each of its values gets its most usual partner.
  [[nodiscard]] std::vector<Types> values_for(const Axes& axes) const {
    return matching(axes, dtypes_);
  }
  [[nodiscard]] std::vector<Types> values_for(const Axes& axes, const NpyFile& file) const {
    return matching(axes, dtypes_of(file));
  }
  [[nodiscard]] std::vector<Dtype> dtypes_of(const NpyFile& file) const {
    return file.types(offered_dtypes_, dtypes_);
  }

 private:
  [[nodiscard]] std::vector<Types> matching(const Axes& axes,
                                            const std::vector<Dtype>& dtypes) const;

  std::vector<Dtype> offered_dtypes_;
  std::vector<Dtype> dtypes_;
  std::vector<Dtype> targets_;
};

}  // namespace ulpgate
