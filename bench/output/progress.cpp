#include "bench/output/progress.h"

#include <fmt/format.h>

#include "bench/output/terminal.h"

namespace ulpgate {
namespace {

constexpr std::size_t kBarWidth = 20;
constexpr const char* kClearLine = "\r\x1b[K";

std::string estimate(const Step& step, double elapsed) {
  if (step.done == 0 || elapsed < 0.5) return "";
  const double left =
      elapsed * static_cast<double>(step.total - step.done) / static_cast<double>(step.done);
  return left < 100 ? fmt::format(", about {:.0f} s left", left)
                    : fmt::format(", about {:.0f} min left", left / 60);
}

}  // namespace

Progress::~Progress() {
  if (bar_is_drawn_) std::fputs(kClearLine, stderr);
}

void Progress::show(const Step& step) {
  const auto now = std::chrono::steady_clock::now();
  if (step.done == 0) counting_since_ = now;

  if (!is_terminal(stderr)) {
    const std::string line = step.stage + ": " + step.subject;
    if (line == last_line_) return;
    last_line_ = line;
    std::fputs(fmt::format("[{}/{}] {}\n", step.done + 1, step.total, line).c_str(), stderr);
    return;
  }
  const double elapsed = std::chrono::duration<double>(now - counting_since_).count();
  const std::string bar = fmt::format(
      "[{:-<{}}] {:2}% {}{}: {}", std::string(kBarWidth * step.done / step.total, '#'), kBarWidth,
      100 * step.done / step.total, step.stage, estimate(step, elapsed), step.subject);
  std::fputs((kClearLine + bar.substr(0, terminal_width(stderr) - 1)).c_str(), stderr);
  bar_is_drawn_ = true;
}

}  // namespace ulpgate
