cmake_minimum_required(VERSION 3.25)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX)

option(ULPGATE_BUILD_TESTS "Build the tests" OFF)
option(ULPGATE_CUDA "Build the GPU kernels, which needs nvcc" OFF)
option(ULPGATE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

if(ULPGATE_CUDA)
  include(cmake/Cuda.cmake)
elseif(ULPGATE_BUILD_TESTS)
  # The tests run the GPU code on the host, which takes only the toolkit's headers.
  find_package(CUDAToolkit 12.4 QUIET)
endif()

include(cmake/CompileOptions.cmake)
include(cmake/Layers.cmake)

add_library(ulpgate_headers INTERFACE)
target_include_directories(ulpgate_headers INTERFACE include)
target_compile_features(ulpgate_headers INTERFACE cxx_std_20)

add_subdirectory(core)
add_subdirectory(impl_common)
add_subdirectory(impl_cpu)
if(CUDAToolkit_FOUND)
  add_subdirectory(impl_gpu)
endif()
add_subdirectory(validate)
add_subdirectory(bench)

# Kernels, devices and operations register themselves and nothing names them, so the linker would
# drop them from an ordinary archive.
add_library(ulpgate_everything INTERFACE)
target_link_libraries(ulpgate_everything INTERFACE
  ulpgate_headers
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,ulpgate_impl_cpu,ulpgate_operations>")
if(ULPGATE_CUDA)
  target_link_libraries(ulpgate_everything INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,ulpgate_impl_gpu>")
endif()

# Link this to get the whole command line, with your variants beside the built-in ones.
add_library(ulpgate_main INTERFACE)
add_library(ulpgate::main ALIAS ulpgate_main)
target_link_libraries(ulpgate_main INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,ulpgate_entry>" ulpgate_everything)

add_executable(ulpgate cmake/no_variants.cpp)
target_link_libraries(ulpgate PRIVATE ulpgate::main)

if(ULPGATE_CUDA)
  include(cmake/Bundle.cmake)
endif()

if(ULPGATE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
