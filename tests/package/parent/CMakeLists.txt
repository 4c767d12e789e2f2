# A parent project at its most awkward: no build type, and -ffast-math for everything.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
set(CMAKE_CXX_FLAGS -ffast-math)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
enable_testing()

include(FetchContent)
FetchContent_Declare(ulpgate GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
FetchContent_MakeAvailable(ulpgate)

ulpgate_add_executable(my_cast ../../../examples/cpu/my_cast.cpp)
add_library(unrelated OBJECT unrelated.cpp)
