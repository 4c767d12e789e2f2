#pragma once

#include <optional>
#include <vector>

#include "validate/gate/gate.h"

namespace ulpgate {

struct CorpusFailure {
  Failed failed;
  const Task* task;
  // Whether it fails in a call of its own on aligned buffers, as `eval` would make it.
  bool fails_plainly;
};

enum class Lengths : std::uint8_t { all, few };

// The edge corpus of one kind of problem, with its judges.
class Corpus {
 public:
  explicit Corpus(const Problem& kind, Lengths lengths = Lengths::all);

  [[nodiscard]] const Problem& kind() const { return kind_; }

  // The first failure, which is on the shortest input that fails; none if the kernel conforms.
  std::optional<CorpusFailure> try_kernel(Gate& gate, const Kernel& kernel, const Mode& mode) const;

  // Whether the kernel's first call at a new length is far slower than its next, however many
  // lengths it has seen.
  bool is_compiled_for_each_length(Gate& gate, const Kernel& kernel, const Mode& mode) const;

 private:
  Problem kind_;
  std::vector<Task> tasks_;
};

// The first failure on what the corpus has at the problem's own length.
std::optional<Failed> try_kernel_at_length(Gate& gate, const Kernel& kernel, const Mode& mode,
                                           const Problem& problem);

}  // namespace ulpgate
