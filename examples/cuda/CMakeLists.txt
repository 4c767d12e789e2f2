cmake_minimum_required(VERSION 3.25)
project(my_mul LANGUAGES CXX CUDA)
find_package(ulpgate REQUIRED)
ulpgate_add_executable(my_mul my_mul.cu)
