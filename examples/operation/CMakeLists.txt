cmake_minimum_required(VERSION 3.25)
project(mul_add LANGUAGES CXX)
find_package(ulpgate REQUIRED)
ulpgate_add_executable(mul_add mul_add.cpp)
# Or the compiler may fuse the unfused kernel, as GCC does on Arm.
target_compile_options(mul_add PRIVATE -ffp-contract=off)
