// One test and one branch for each special case.
#include "impl_cpu/branches.h"
#include "impl_cpu/convert/formulas.h"

namespace ulpgate::cpu {
namespace {

const Variants<Convert, ConvertFromSmall, ConvertToSmall> registration{
    {.name = "branchy", .threaded = true}, ConvertBy<ByBranches>{}};

}  // namespace
}  // namespace ulpgate::cpu
