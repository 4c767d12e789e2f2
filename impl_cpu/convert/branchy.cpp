// One test and one branch for each special case.
#include "impl_common/converts.h"
#include "impl_cpu/branches.h"
#include "impl_cpu/elementwise.h"
#include "ulpgate/variant.h"

namespace ulpgate::cpu {
namespace {

struct ByBranches {
  template <class Bits>
  static Bits choose(bool is_special, Bits special, Bits usual) {
    if (is_special) return behind_a_branch(special);
    return usual;
  }
};

template <class T, class To>
void branchy(std::span<const T> x, std::span<To> out, const Context& context) {
  map_elements(x, out, context.threads, [](T value) { return convert<To, ByBranches>(value); });
}

const Variant<Convert> registration{{.name = "branchy", .threaded = true},
                                    [](auto... args) { branchy(args...); }};

}  // namespace
}  // namespace ulpgate::cpu
