# A project of its own, which scripts/calibrate-compare builds: the tests' build is not optimised
# for timing.
cmake_minimum_required(VERSION 3.25)
project(ulpgate_calibration LANGUAGES CXX)

add_subdirectory(../.. ulpgate EXCLUDE_FROM_ALL)

function(add_calibration_program name extra_percent)
  add_executable(${name} adjustable.cpp)
  target_compile_definitions(${name} PRIVATE EXTRA_PERCENT=${extra_percent})
  target_compile_options(${name} PRIVATE -falign-functions=64 -falign-loops=64)
  target_link_libraries(${name} PRIVATE ulpgate::main)
endfunction()

add_calibration_program(ulpgate_usual 0)
add_calibration_program(ulpgate_slowed 8)
