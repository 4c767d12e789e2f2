# The GPU code, compiled for the host against a double of the CUDA runtime and of CUB.

# Compiles the .cu files among the arguments as C++, for the mode `ftz`.
function(add_host_build target ftz)
  add_library(${target} OBJECT ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  target_compile_definitions(${target} PRIVATE
    ULPGATE_FTZ=${ftz} ULPGATE_BUILD=ftz_${ftz} __CUDA_ARCH_LIST__=800)
  target_compile_options(${target} PRIVATE
    "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.h" -Wno-unknown-pragmas)
  target_link_libraries(${target} PRIVATE ulpgate_gpu_headers ulpgate_core)
endfunction()

add_host_build(ulpgate_double_ftz_off off ${gpu_units_of_both_modes} ${gpu_units_of_each_mode})
add_host_build(ulpgate_double_ftz_on on ${gpu_units_of_each_mode})
add_host_build(ulpgate_double_planted off planted.cu)
add_host_build(ulpgate_double_indices off long_arrays_test.cpp team_test.cpp)
target_link_libraries(ulpgate_double_indices PRIVATE GTest::gtest)
foreach(part ftz_off ftz_on planted indices)
  target_include_directories(ulpgate_double_${part} BEFORE PRIVATE double/include double)
endforeach()

add_host_build(ulpgate_thrust_on_tbb off ${gpu_thrust_unit})
target_include_directories(ulpgate_thrust_on_tbb BEFORE PRIVATE thrust_on_tbb)
# CUDA 13 moved Thrust into this folder.
find_path(ULPGATE_THRUST_DIR thrust/sort.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
target_include_directories(ulpgate_thrust_on_tbb SYSTEM PRIVATE "${ULPGATE_THRUST_DIR}")
target_compile_definitions(ulpgate_thrust_on_tbb PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
target_link_libraries(ulpgate_thrust_on_tbb PRIVATE TBB::tbb)
# Thrust's references choose an overload by dereferencing a null pointer to their system's tag.
target_compile_options(ulpgate_thrust_on_tbb PRIVATE -fno-sanitize=null)

ulpgate_find_sources(sources double/*.cpp)
ulpgate_unite(sources double.cpp)
add_library(ulpgate_cuda_double OBJECT ${sources})
target_link_libraries(ulpgate_cuda_double PRIVATE ulpgate_gpu_headers)

add_library(ulpgate_nvml_double SHARED nvml_double.cpp)
target_link_libraries(ulpgate_nvml_double PRIVATE ulpgate_gpu_headers)
set_target_properties(ulpgate_nvml_double PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)

set(double_parts
  ulpgate_cuda_double ulpgate_gpu_host ulpgate_double_ftz_off ulpgate_double_ftz_on
  ulpgate_thrust_on_tbb ulpgate_cpu_device ulpgate_operations ulpgate_validate ulpgate_core
  # Loaded from the start, so that dlopen finds it and never a real one.
  -Wl,--push-state,--no-as-needed ulpgate_nvml_double -Wl,--pop-state)

function(add_double_program target)
  add_executable(${target})
  target_link_libraries(${target} PRIVATE ${double_parts} ${ARGN})
endfunction()

if(TARGET ulpgate_binding)
  ulpgate_add_binding(ulpgate_native_double "${PROJECT_BINARY_DIR}/double" double/exports.map
    ${double_parts} ulpgate_bench)
endif()

# The whole command line, for test_gpu_harness.py.
add_double_program(ulpgate_double ulpgate_double_planted ulpgate_entry ulpgate_bench)

add_double_program(ulpgate_double_tests ulpgate_kernel_tests ulpgate_double_indices GTest::gtest_main)
gtest_discover_tests(ulpgate_double_tests TEST_PREFIX "on_the_host." ${discovery})

# Without nvcc, or without the numbers of its architectures, this is only for the linter to read.
string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
add_library(ulpgate_dry_run OBJECT EXCLUDE_FROM_ALL dry_run_test.cpp)
target_link_libraries(ulpgate_dry_run PRIVATE ulpgate_gpu_headers ulpgate_validate GTest::gtest)
if(ULPGATE_CUDA AND architectures)
  add_executable(ulpgate_dry_tests)
  target_link_libraries(ulpgate_dry_tests PRIVATE
    ulpgate_dry_run ulpgate_gpu_ftz_off ulpgate_gpu_ftz_on ulpgate_gpu_host ulpgate_operations
    ulpgate_validate ulpgate_core ${libraries} GTest::gtest_main CUDA::cudart_static)
  target_link_options(ulpgate_dry_tests PRIVATE LINKER:--allow-multiple-definition)
  gtest_discover_tests(ulpgate_dry_tests ${discovery})
  list(JOIN architectures , architectures)
else()
  set(architectures 90)
endif()
target_compile_definitions(ulpgate_dry_run PRIVATE ULPGATE_ARCHITECTURES=${architectures})
