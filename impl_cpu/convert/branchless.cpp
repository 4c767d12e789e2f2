// Masks in place of branches, which also lets the compiler vectorise.
#include "impl_cpu/convert/formulas.h"

namespace ulpgate::cpu {
namespace {

const Variants<Convert, ConvertFromSmall, ConvertToSmall> registration{
    {.name = "branchless", .threaded = true}, ConvertBy<ByMasks>{}};

}  // namespace
}  // namespace ulpgate::cpu
