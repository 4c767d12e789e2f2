find_package(GTest REQUIRED)
include(GoogleTest)

# Nothing here is timed, and -O3 would only lengthen the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

# These test whatever variants the program that they are linked into has.
add_library(ulpgate_kernel_tests OBJECT kernels/kernels_test.cpp)
target_link_libraries(ulpgate_kernel_tests PUBLIC ulpgate_validate ulpgate_cpu_headers GTest::gtest)

ulpgate_find_sources(sources unit/*.cpp)
ulpgate_unite(sources unit.cpp)
# In a file of its own, so that a compiler cache serves the rest in any folder.
file(CONFIGURE OUTPUT fixtures.cpp CONTENT
  "extern const char* const kFixtures = \"@CMAKE_CURRENT_SOURCE_DIR@/fixtures\";\n" @ONLY)
add_executable(ulpgate_unit_tests ${sources} "${CMAKE_CURRENT_BINARY_DIR}/fixtures.cpp")
target_link_libraries(ulpgate_unit_tests PRIVATE
  ulpgate_kernel_tests ${parts} ${libraries} GTest::gtest_main)
gtest_discover_tests(ulpgate_unit_tests ${discovery})

# The whole command line, with kernels that the gate must catch. The tests in cli/ run it.
ulpgate_find_sources(sources planted/*.cpp)
ulpgate_unite(sources planted.cpp)
add_executable(ulpgate_planted ${sources})
target_link_libraries(ulpgate_planted PRIVATE ulpgate::main ulpgate_cpu_headers)
target_include_directories(ulpgate_planted PRIVATE
  $<TARGET_PROPERTY:ulpgate_validate,INTERFACE_INCLUDE_DIRECTORIES>)

# scripts/mutate compiles each mutant as a library, which this loads and holds against the gate.
add_executable(ulpgate_mutants mutants/try_mutants.cpp
  "$<FILTER:$<TARGET_OBJECTS:ulpgate_impl_cpu>,INCLUDE,sort/radix_vectors>")
add_dependencies(ulpgate_mutants ulpgate_impl_cpu)
target_link_libraries(ulpgate_mutants PRIVATE
  ulpgate_cpu_device ulpgate_operations ulpgate_validate ulpgate_core ${libraries} ${CMAKE_DL_LIBS})
set_target_properties(ulpgate_mutants PROPERTIES ENABLE_EXPORTS ON)
# Named here so that the linter reads them, and the script finds their flags.
ulpgate_find_sources(sources mutants/*/*.cpp)
add_library(ulpgate_mutated OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(ulpgate_mutated PRIVATE ulpgate_cpu_headers)

add_subdirectory(fuzz)
add_library(ulpgate_exec_under_qemu MODULE arm/exec_under_qemu.cpp)

# Projects of their own build these. They are named here so that the linter reads them.
ulpgate_find_sources(sources calibration/*.cpp package/*/*.cpp ../examples/*/*.cpp)
add_library(ulpgate_outsiders OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(ulpgate_outsiders PRIVATE ulpgate_headers)
target_compile_definitions(ulpgate_outsiders PRIVATE EXTRA_PERCENT=0)

if(CUDAToolkit_FOUND)
  add_subdirectory(gpu)
else()
  message(STATUS "No CUDA Toolkit: the GPU code is not tested")
endif()
