#include "validate/gate/digest.h"

#include <fmt/format.h>

#include <atomic>

#include "validate/numbers/float_format.h"

namespace ulpgate {
namespace {

// A sum, so that threads may take the elements in any order.
template <class Element>
std::uint64_t hash_of_elements(std::size_t n, const Element& element) {
  std::atomic<std::uint64_t> hash = 0;
  for_each_block(n, [&](std::size_t begin, std::size_t end) {
    std::uint64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i)
      sum += scramble(element(i) + (i + 1) * 0x9e37'79b9'7f4a'7c15);
    hash += sum;
  });
  return hash;
}

// Where a contract fixes those signs and payloads, every right output has them anyway.
std::uint64_t hash_of_answer(ArrayView values) {
  if (!is_float(values.dtype()))
    return hash_of_elements(values.size(), [values](std::size_t i) { return values[i]; });
  return hash_of_elements(values.size(),
                          [values, format = format_of(values.dtype())](std::size_t i) {
                            const std::uint64_t bits = values[i];
                            if (format.is_nan(bits)) return format.quiet_nan();
                            return format.magnitude(bits) == 0 ? 0 : bits;
                          });
}

}  // namespace

std::string digest_of(const Task& task, const Views& right_outputs) {
  std::uint64_t hash = 0;
  for (const ArrayView output : right_outputs) {
    const std::optional<Array> answer =
        task.operation().answer_in(task.problem(), task.operands(), output);
    hash = scramble(hash + 1 + hash_of_answer((answer ? answer->view() : output).parts()));
  }
  return fmt::format("d{:016x}", hash);
}

}  // namespace ulpgate
