add_library(ulpgate_cpu_headers INTERFACE)
ulpgate_expose_folder(ulpgate_cpu_headers INTERFACE)
target_link_libraries(ulpgate_cpu_headers INTERFACE
  ulpgate_core ulpgate_impl_common hwy::hwy TBB::tbb)

# So that a change elsewhere does not move a kernel's loop across a cache line, and its time with it.
add_compile_options(-falign-functions=64 -falign-loops=64)

# The sorts hold arrays of vectors, which SVE's cannot be, so Arm's kernels use NEON.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_definitions(ulpgate_cpu_headers INTERFACE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
endif()

# Highway includes these once for each instruction set.
ulpgate_find_sources(dispatched isa.cpp limit_loops.cpp)
ulpgate_find_sources(sources *.cpp)
list(REMOVE_ITEM sources ${dispatched})
ulpgate_unite(sources device.cpp)
add_library(ulpgate_cpu_device OBJECT ${sources} ${dispatched})
target_link_libraries(ulpgate_cpu_device PRIVATE ulpgate_cpu_headers)
target_compile_definitions(ulpgate_cpu_device PRIVATE ULPGATE_EIGEN_VERSION="${Eigen3_VERSION}")

ulpgate_find_sources(sources */*.cpp)
list(FILTER sources EXCLUDE REGEX "eigen/loops.cpp$")
add_library(ulpgate_impl_cpu OBJECT ${sources})
target_link_libraries(ulpgate_impl_cpu PRIVATE ulpgate_cpu_headers hwy::hwy_contrib)
set_source_files_properties(eigen/variants.cpp PROPERTIES
  COMPILE_DEFINITIONS ULPGATE_EIGEN_MAJOR=${Eigen3_VERSION_MAJOR})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Or it would leave the chains of a step one after another.
  set_source_files_properties(functions/simd.cpp functions/highway.cpp rows/loops.cpp PROPERTIES
    COMPILE_OPTIONS "-fschedule-insns;-fsched-pressure")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # In a loop, Clang would turn their masks back into branches.
  set_source_files_properties(cast/branchless.cpp convert/branchless.cpp PROPERTIES
    COMPILE_OPTIONS "-mllvm;-x86-cmov-converter=false")
endif()

# These are linked after all other code, baseline first. Of an inline function that several objects
# hold, the linker keeps the first copy, so baseline code never calls one compiled for AVX2.
function(add_eigen_loops isa)
  set(target ulpgate_eigen_${isa})
  add_library(${target} OBJECT eigen/loops.cpp)
  target_compile_definitions(${target} PRIVATE ULPGATE_EIGEN_ISA=${isa} Eigen=Eigen_${isa})
  target_compile_options(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE ulpgate_cpu_headers Eigen3::Eigen)
  set_property(GLOBAL APPEND PROPERTY ULPGATE_EIGEN_PARTS ${target})
endfunction()

add_eigen_loops(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Eigen 3.4 overlooks the f16 instructions under GCC, and converts 50 times as slowly.
  add_eigen_loops(avx2 -mavx2 -mfma -mf16c
    $<$<VERSION_LESS:${Eigen3_VERSION},3.4.1>:-DEIGEN_HAS_FP16_C=>)
endif()
