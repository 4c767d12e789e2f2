set(commit_source "${CMAKE_CURRENT_BINARY_DIR}/commit.cpp")
add_custom_target(ulpgate_commit
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${commit_source}"
          -P "${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake"
  BYPRODUCTS "${commit_source}"
  COMMENT "Reading the commit"
  VERBATIM)

ulpgate_find_sources(sources */*.cpp)
# CLI11 shares nothing with the rest, and takes as long as a quarter of it.
list(FILTER sources EXCLUDE REGEX "cli/command_line.cpp$")
ulpgate_unite(sources bench.cpp)
add_library(ulpgate_bench OBJECT ${sources} cli/command_line.cpp "${commit_source}")
ulpgate_expose_folder(ulpgate_bench PUBLIC)
target_link_libraries(ulpgate_bench
  PUBLIC ulpgate_validate
  PRIVATE benchmark::benchmark CLI11::CLI11 nlohmann_json::nlohmann_json ZLIB::ZLIB)
# Nothing here is timed, and -O3 would only lengthen the build.
target_compile_options(ulpgate_bench PRIVATE "$<${optimised}:-O1>")

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(ULPGATE_SANITIZE)
  string(APPEND compiler " (sanitizers)")
endif()
set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS
  "ULPGATE_COMPILER=\"${compiler}$<$<NOT:${optimised}>: ($<CONFIG>)>\";ULPGATE_VERSION=\"${PROJECT_VERSION}\";ULPGATE_BENCHMARK_VERSION=\"${benchmark_VERSION}\"")

add_library(ulpgate_entry OBJECT main.cpp)
target_link_libraries(ulpgate_entry PRIVATE ulpgate_bench)
