// Ranges of f32 whose values are right, but which do not run in the FTZ mode asked for.
#include <oneapi/tbb/task_arena.h>

#include <array>

#include "core/float_mode.h"
#include "impl_cpu/elementwise.h"
#include "planted.h"

namespace ulpgate::planted {
namespace {

void right_range(std::span<float> out, Progression progression, int threads) {
  cpu::tabulate(out, threads, [progression](auto i) {
    return static_cast<float>(progression.start + static_cast<double>(i) * progression.step);
  });
}

// TBB's threads take the mode that their arena was made in. This one is made with FTZ off, as an
// arena that outlives a change of mode was.
void in_stale_arena(std::span<float> out, Progression progression, int threads) {
  const Ftz asked = float_mode_is(Ftz::on) ? Ftz::on : Ftz::off;
  set_float_mode(Ftz::off);
  tbb::task_arena stale(threads);
  stale.initialize();
  set_float_mode(asked);
  stale.execute([&] { right_range(out, progression, threads); });
}

void turning_ftz_off(std::span<float> out, Progression progression, int threads) {
  right_range(out, progression, threads);
  set_float_mode(Ftz::off);
}

bool plant_range(std::string_view name, decltype(&right_range) faulty) {
  return plant<Range>({.name = name, .threaded = true}, [faulty](auto strikes) {
    return [=](std::span<float> out, Progression progression, const Context& context) {
      (strikes(out.size()) ? faulty : right_range)(out, progression, context.threads);
    };
  });
}

[[maybe_unused]] const std::array planted_modes{
    plant_range("stale_arena", in_stale_arena),
    plant_range("turns_ftz_off", turning_ftz_off),
};

// As a library linked with -ffast-math does while it loads.
[[maybe_unused]] const bool starts_with_ftz_on = (set_float_mode(Ftz::on), true);

}  // namespace
}  // namespace ulpgate::planted
