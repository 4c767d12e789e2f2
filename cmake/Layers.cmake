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

# Replaces the sources in `variable` by one file, NAME, that includes them all. Most of what a small
# file costs is its headers and their templates, and the files then share those. Their anonymous
# namespaces become one, so the names in them must differ.
function(ulpgate_unite variable name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/united")
  set(content "")
  foreach(source ${${variable}})
    # So that a compiler cache serves a checkout in any folder.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${folder}")
    string(APPEND content "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/${name}" CONTENT "${content}" @ONLY)
  set(${variable} "${folder}/${name}" PARENT_SCOPE)
endfunction()
