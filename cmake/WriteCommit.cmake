# Run at every build. Writes OUTPUT, a source file that names the commit of the folder SOURCE. For a
# user's project, FLAGS starts the names of the files that hold its flags.
find_program(git git)
function(ask_git answer)
  execute_process(COMMAND "${git}" -C "${SOURCE}" --no-optional-locks ${ARGN}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

set(commit "unknown")
# A user's project may be a folder of its repository. A copy of ulpgate in one has no commit.
if(git AND (FLAGS OR EXISTS "${SOURCE}/.git"))
  ask_git(tracked ls-tree --name-only HEAD)
endif()
if(NOT "${tracked}" STREQUAL "")
  ask_git(commit rev-parse --short=12 HEAD)
  ask_git(changed status --porcelain --untracked-files=no)
  if(NOT FLAGS)
    # Untracked files count where the build would pick them up; a new result file does not.
    ask_git(added ls-files --others --exclude-standard -- bench core impl_* include validate)
  endif()
  if(NOT "${changed}${added}" STREQUAL "")
    string(APPEND commit "-dirty")
  endif()
endif()

if(NOT FLAGS)
  file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "bench/output/provenance.h"

namespace ulpgate {
const char* built_commit() { return "@commit@"; }
}  // namespace ulpgate
]] @ONLY)
  return()
endif()

foreach(language CXX CUDA)
  if(EXISTS "${FLAGS}-${language}.txt")
    file(READ "${FLAGS}-${language}.txt" words)
    string(REGEX REPLACE "([ \t\n]|SHELL:)+" " " words "${words}")
    string(STRIP "${words}" ${language}_flags)
  endif()
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [=[
#include "ulpgate/build.h"

[[maybe_unused]] static const auto& project = ulpgate::detail::users_project() = {
    "@commit@", R"flags(@CXX_flags@)flags", R"flags(@CUDA_flags@)flags"};
]=] @ONLY)
