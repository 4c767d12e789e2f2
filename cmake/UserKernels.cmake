# The functions that users' projects call. docs/your-kernel.md describes them.
cmake_policy(VERSION 3.25)

# ulpgate_add_executable(TARGET SOURCE...): the whole command line, with the variants in the C++
# and CUDA sources beside the built-in ones.
function(ulpgate_add_executable target)
  set(cuda_sources ${ARGN})
  set(other_sources ${ARGN})
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  list(FILTER other_sources EXCLUDE REGEX "\\.cu$")
  add_executable(${target} ${other_sources})
  target_link_libraries(${target} PRIVATE ulpgate::main)
  # With no build type, the kernel would be timed unoptimised against optimised ones.
  target_compile_options(${target} BEFORE PRIVATE "$<$<CONFIG:>:-O3>")
  if(cuda_sources)
    ulpgate_add_cuda_sources(${target} ${cuda_sources})
  endif()
  ulpgate_record_build(${target})
endfunction()

# ulpgate_record_build(TARGET): has the rows of the program's own kernels name its commit and flags.
function(ulpgate_record_build target)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}-ulpgate")
  add_custom_target(${target}_commit
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}" "-DOUTPUT=${stem}.cpp"
            "-DFLAGS=${stem}-$<CONFIG>" -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteCommit.cmake"
    BYPRODUCTS "${stem}.cpp"
    COMMENT "Reading the commit"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.cpp")
  add_dependencies(${target} ${target}_commit)
  # The variables that count are those at the end of the folder's file.
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _ulpgate_write_flags [==[${target}]==] [==[${stem}]==])")
endfunction()

function(_ulpgate_write_flags target stem)
  set(CXX "${CMAKE_CXX_FLAGS}")
  set(CUDA "--gpu-architecture=$<JOIN:${CMAKE_CUDA_ARCHITECTURES},$<COMMA>> ${CMAKE_CUDA_FLAGS}")
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,.>")
  foreach(language CXX CUDA)
    foreach(config ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
      string(TOUPPER "CMAKE_${language}_FLAGS_${config}" variable)
      string(APPEND ${language} "$<$<CONFIG:${config}>: ${${variable}}>")
    endforeach()
    string(APPEND ${language} " $<JOIN:$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>, >"
      " $<$<BOOL:${definitions}>:-D$<JOIN:${definitions}, -D>>")
    file(GENERATE OUTPUT "${stem}-$<CONFIG>-${language}.txt" CONTENT "${${language}}"
      CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${target})
  endforeach()
endfunction()

# ulpgate_add_cuda_sources(TARGET SOURCE...): compiles the sources into TARGET once for each FTZ
# mode, with TARGET's include folders, definitions and options.
function(ulpgate_add_cuda_sources target)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "${target} has CUDA sources: write project(... LANGUAGES CXX CUDA).")
  endif()
  get_target_property(has_cuda ulpgate::main ULPGATE_HAS_CUDA)
  if(NOT has_cuda)
    message(FATAL_ERROR "${target} has CUDA sources, but this ulpgate was built for the CPU alone. "
                        "Build ulpgate with -DULPGATE_CUDA=ON.")
  endif()
  foreach(ftz off on)
    set(objects ${target}_ftz_${ftz})
    if(NOT TARGET ${objects})
      _ulpgate_add_cuda_build(${target} ${objects} ${ftz})
    endif()
    target_sources(${objects} PRIVATE ${ARGN})
  endforeach()
endfunction()

function(_ulpgate_add_cuda_build target objects ftz)
  add_library(${objects} OBJECT)
  target_include_directories(${objects} PRIVATE "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  target_compile_definitions(${objects} PRIVATE
    "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>" ULPGATE_FTZ=${ftz})
  # These say that device code calls host code, which in some places is only a warning.
  set(strict --diag-error=20011$<COMMA>20013$<COMMA>20014$<COMMA>20015)
  # The mode is in a form of its own, or CMake would take it for a repeat of an earlier option.
  target_compile_options(${objects} PRIVATE
    "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>"
    "$<IF:$<BOOL:$<TARGET_PROPERTY:${target},ULPGATE_STRICT_CONSTEXPR>>,${strict},--expt-relaxed-constexpr>"
    "SHELL:--ftz $<IF:$<STREQUAL:${ftz},on>,true,false>")
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # It does not know that nvcc has C++20.
    target_compile_options(${objects} PRIVATE -std=c++20)
  else()
    target_compile_features(${objects} PRIVATE cuda_std_20)
  endif()
  # The linker must be able to make every symbol local, and the code is only ever whole programs.
  target_compile_options(${objects} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Xcompiler=-fno-gnu-unique>")
  set_target_properties(${objects} PROPERTIES
    CUDA_SEPARABLE_COMPILATION OFF INTERPROCEDURAL_OPTIMIZATION OFF)

  # The linker keeps one copy of each template and inline function, so one mode would silently run
  # the other's kernels. Each build therefore becomes one object that shares no symbol.
  set(sealed "${CMAKE_CURRENT_BINARY_DIR}/${objects}-$<CONFIG>.o")
  add_custom_command(OUTPUT "${sealed}"
    COMMAND "${CMAKE_LINKER}" -r --force-group-allocation -o "${sealed}" "$<TARGET_OBJECTS:${objects}>"
    COMMAND "${CMAKE_OBJCOPY}" --keep-global-symbol=ulpgate_keeps_none "${sealed}"
    DEPENDS ${objects} "$<TARGET_OBJECTS:${objects}>"
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE "${sealed}")
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
