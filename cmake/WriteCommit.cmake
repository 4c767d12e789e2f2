# Run at every build. Writes OUTPUT, a source file that names the commit of the checkout SOURCE.
set(commit "unknown")
find_program(git git)
# Without this test, an unpacked copy inside another repository would take that one's commit.
if(git AND EXISTS "${SOURCE}/.git")
  execute_process(COMMAND "${git}" -C "${SOURCE}" rev-parse --short=12 HEAD
    RESULT_VARIABLE failed OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    # Untracked files count where the build would pick them up; a new result file does not.
    execute_process(COMMAND "${git}" -C "${SOURCE}" status --porcelain --untracked-files=no
      OUTPUT_VARIABLE changed)
    execute_process(COMMAND "${git}" -C "${SOURCE}" ls-files --others --exclude-standard --
      bench core impl_* include validate OUTPUT_VARIABLE added)
    set(commit "${head}")
    if(NOT "${changed}${added}" STREQUAL "")
      string(APPEND commit "-dirty")
    endif()
  endif()
endif()

file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "bench/output/provenance.h"

namespace ulpgate {
const char* built_commit() { return "@commit@"; }
}  // namespace ulpgate
]] @ONLY)
