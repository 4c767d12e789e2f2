// Built as libnvidia-ml.so.1. See double/double.h.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "double/double.h"

using namespace ulpgate::gpu_double;

Load& ulpgate::gpu_double::load() {
  static Load the_one;
  return the_one;
}

// NOLINTBEGIN(misc-use-internal-linkage): they are looked up by name.
extern "C" {

int nvmlInit_v2() { return fails_now("nvmlInit_v2") ? 1 : 0; }

int nvmlSystemGetDriverVersion(char* version, unsigned length) {
  std::snprintf(version, length, "123.45");
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* id, void** card) {
  static unsigned first_limit = 700'000;
  static unsigned other_limit = 72'500;
  *card = std::string_view(id) == "0000:00:00.0" ? &first_limit : &other_limit;
  return 0;
}

int nvmlDeviceGetEnforcedPowerLimit(void* card, unsigned* milliwatts) {
  *milliwatts = *static_cast<unsigned*>(card);
  return 0;
}

// Once it is up, just above or just below three quarters of the rated 2,000 MHz.
int nvmlDeviceGetClockInfo(void* /*card*/, int /*which*/, unsigned* megahertz) {
  static const long period = setting("DOUBLE_SLOW_EVERY", 0);
  static const long ramp = setting("DOUBLE_RAMP", 0);
  // In five steps.
  const long step = ramp == 0 ? 5 : std::min(5 * load().busy_milliseconds / ramp, 5L);
  const bool slow = period != 0 && load().samples % period == 0;
  *megahertz = static_cast<unsigned>(250 + 250 * step - (slow ? 1 : 0));
  if (std::exchange(load().sample_has_just_ended, false) && setting("DOUBLE_COOLS", 0) != 0) {
    load().busy_milliseconds = 0;
  }
  return 0;
}
}
// NOLINTEND(misc-use-internal-linkage)
