// --dtype and --to, which are chosen together since not every pair exists.
#pragma once

#include "bench/input/array_file.h"
#include "bench/plan/named_parameters.h"
#include "bench/plan/selectors.h"
#include "validate/operation.h"

namespace ulpgate {

// "sort or argsort"
std::string list_of(const Operations& operations);

// "f32, f16", or "bf16 to f32, f32 to bf16 or f16"
std::string types_text(const std::vector<Types>& all);

class NamedTypes {
 public:
  // Throws a UsageError for a type that none of the operations has.
  NamedTypes(const Names& dtypes, const Names& targets, const Operations& operations);

  [[nodiscard]] bool is_lacking_in(const Operation& operation) const {
    return !targets_.empty() && !operation.types.front().to;
  }

  // Every pair that has what is named.
  [[nodiscard]] std::vector<Types> all_for(const Operation& operation) const;

  // Where only one of the two is named, each of its values gets its most usual partner, which is
  // one that has the named parameters.
  [[nodiscard]] std::vector<Types> values_for(const Operation& operation,
                                              const NamedParameters& parameters) const {
    return matching(operation, parameters, dtypes_);
  }
  [[nodiscard]] std::vector<Types> values_for(const Operation& operation,
                                              const NamedParameters& parameters,
                                              const ArrayFile& file) const {
    return matching(operation, parameters, dtypes_of(file));
  }
  [[nodiscard]] std::vector<Dtype> dtypes_of(const ArrayFile& file) const {
    return file.types(offered_dtypes_, dtypes_);
  }

 private:
  [[nodiscard]] std::vector<Types> matching(const Operation& operation,
                                            const NamedParameters& parameters,
                                            const std::vector<Dtype>& dtypes) const;

  std::vector<Dtype> offered_dtypes_;
  std::vector<Dtype> dtypes_;
  std::vector<Dtype> targets_;
};

}  // namespace ulpgate
