#include "core/float_mode.h"

#include <bit>
#include <cstdint>
#include <limits>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace ulpgate {
namespace {

#ifdef __x86_64__

constexpr unsigned kDefaultControl = 0x1f80;
constexpr unsigned kFlushBits = 0x8040;  // FTZ and DAZ
constexpr unsigned kStickyFlags = 0x3f;

unsigned read_control() { return _mm_getcsr() & ~kStickyFlags; }
void write_control(unsigned control) { _mm_setcsr(control); }

#elif defined(__aarch64__)

constexpr unsigned kDefaultControl = 0;
constexpr unsigned kFlushBits = 1U << 24;  // FZ

unsigned read_control() {
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return static_cast<unsigned>(control);
}
void write_control(unsigned control) { asm volatile("msr fpcr, %0" ::"r"(std::uint64_t{control})); }

#else
#error "ulpgate can set the floating-point mode only on x86-64 and AArch64"
#endif

unsigned control_for(Ftz ftz) { return kDefaultControl | (ftz == Ftz::on ? kFlushBits : 0); }

}  // namespace

void set_float_mode(Ftz ftz) { write_control(control_for(ftz)); }

bool float_mode_is(Ftz ftz) { return read_control() == control_for(ftz); }

bool arithmetic_shows(Ftz ftz) {
  const volatile float subnormal = std::numeric_limits<float>::denorm_min();
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  const bool flushes_operands = std::bit_cast<std::uint32_t>(subnormal * 0x1p100F) == 0;
  const bool flushes_results = std::bit_cast<std::uint32_t>(smallest_normal * 0.5F) == 0;
  return flushes_operands == (ftz == Ftz::on) && flushes_results == (ftz == Ftz::on);
}

}  // namespace ulpgate
