cmake_minimum_required(VERSION 3.25)
project(ulpgate VERSION 0.1.0 LANGUAGES CXX)

include(CMakeDependentOption)
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
set(parent_has_cuda OFF)
if(CUDA IN_LIST languages)
  set(parent_has_cuda ON)
endif()

cmake_dependent_option(ULPGATE_BUILD_TESTS "Build the tests" OFF PROJECT_IS_TOP_LEVEL OFF)
option(ULPGATE_CUDA "Build the GPU kernels, which needs nvcc" ${parent_has_cuda})
set(ULPGATE_PYTHON "" CACHE FILEPATH "An interpreter with nanobind, to build the Python binding for")
cmake_dependent_option(ULPGATE_SANITIZE "Build with ASan and UBSan" OFF PROJECT_IS_TOP_LEVEL OFF)
cmake_dependent_option(ULPGATE_FUZZ "Build for libFuzzer" OFF ULPGATE_BUILD_TESTS OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(MPFR REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

if(ULPGATE_CUDA)
  include(cmake/Cuda.cmake)
elseif(ULPGATE_BUILD_TESTS)
  # The tests run the GPU code on the host, which takes only the toolkit's headers.
  find_package(CUDAToolkit 12.4 QUIET)
endif()

include(cmake/CompileOptions.cmake)
include(cmake/Layers.cmake)
include(cmake/UserKernels.cmake)
include(GNUInstallDirs)

add_library(ulpgate_headers INTERFACE)
target_include_directories(ulpgate_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(ulpgate_headers INTERFACE cxx_std_20)

add_subdirectory(core)
add_subdirectory(impl_common)
add_subdirectory(impl_cpu)
if(ULPGATE_CUDA OR (ULPGATE_BUILD_TESTS AND CUDAToolkit_FOUND))
  add_subdirectory(impl_gpu)
endif()
add_subdirectory(validate)
add_subdirectory(bench)

include(cmake/Library.cmake)

add_executable(ulpgate cmake/no_variants.cpp)
target_link_libraries(ulpgate PRIVATE ulpgate::main)

# What neither a wheel nor a bundle brings along.
set(system_libraries "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc..|cuda)\\.so")
if(SKBUILD)
  set(ULPGATE_PYTHON "${Python_EXECUTABLE}")
endif()
# The interpreter may be gone since it was named, with its virtual environment.
if(PROJECT_IS_TOP_LEVEL AND EXISTS "${ULPGATE_PYTHON}")
  add_subdirectory(binding)
endif()

if(PROJECT_IS_TOP_LEVEL AND SKBUILD)
  include(cmake/Wheel.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  if(ULPGATE_CUDA)
    include(cmake/Bundle.cmake)
  endif()
else()
  set_target_properties(ulpgate PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(ULPGATE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
