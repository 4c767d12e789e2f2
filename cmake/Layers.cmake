# Lets `target`, and what links it, include the current folder's headers as "folder/name.h".
# The include path holds a link to that folder alone, so including a layer that is not linked is a
# compile error.
function(ulpgate_expose_folder target scope)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root "${PROJECT_BINARY_DIR}/layers/${folder}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# Sets `variable` to the sources that match the patterns, so that a new file needs no edit here.
function(ulpgate_find_sources variable)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
