# With ULPGATE_FUZZ, which scripts/fuzz sets, these are libFuzzer's programs. Without it they replay
# their seeds, among which is every input that has found a fault.
ulpgate_find_sources(sources
  ../../core/*.cpp ../../validate/numbers/*.cpp ../../bench/input/*.cpp
  ../../bench/output/npy_writer.cpp ../../bench/output/output_file.cpp ../../bench/output/terminal.cpp)
add_library(ulpgate_readers OBJECT ${sources})
target_include_directories(ulpgate_readers PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(ulpgate_readers PUBLIC
  ulpgate_headers fmt::fmt MPFR::MPFR nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)

foreach(name array_file value_list)
  set(target ulpgate_fuzz_${name})
  add_executable(${target} ${name}.cpp)
  if(ULPGATE_FUZZ)
    target_link_libraries(${target} PRIVATE ulpgate_readers)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE replay.cpp)
    target_link_libraries(${target} PRIVATE ${parts} ${libraries})
    add_test(NAME fuzz_seeds.${name} COMMAND ${target} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  endif()
endforeach()
set_target_properties(ulpgate_readers PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
