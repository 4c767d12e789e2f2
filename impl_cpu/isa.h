// Run-time dispatch for plainly written loops, so that they get the same instructions as the
// kernels written with Highway.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ulpgate::cpu {

enum class Isa : std::uint8_t { baseline, avx2, avx512 };

// Follows the target that Highway dispatches to.
Isa best_isa();
std::string highway_target_name();

// The targets that were compiled and that this machine can run, in lower case, best first.
std::vector<std::string> usable_targets();
// Makes Highway dispatch to one of those; to the best, if the name is empty.
void use_target(const std::string& name);

#ifdef __x86_64__

template <class Loop, class... Args>
[[gnu::target("avx2,fma,f16c,bmi,bmi2"), gnu::flatten]] void run_on_avx2(Loop loop, Args... args) {
  loop(args...);
}

template <class Loop, class... Args>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,f16c,bmi,bmi2"), gnu::flatten]] void
run_on_avx512(Loop loop, Args... args) {
  loop(args...);
}

#endif

// Compiles `loop` once for each instruction set and calls the best. It and its arguments are
// copied, so that the compiler can see that the loop's stores do not change them.
template <class Loop, class... Args>
void run_on_best_isa(Loop loop, Args... args) {
#ifdef __x86_64__
  const Isa isa = best_isa();
  if (isa == Isa::avx512) return run_on_avx512(loop, args...);
  if (isa == Isa::avx2) return run_on_avx2(loop, args...);
#endif
  loop(args...);
}

}  // namespace ulpgate::cpu
