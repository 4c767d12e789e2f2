cmake_minimum_required(VERSION 3.25)
project(square LANGUAGES CXX CUDA)
find_package(ulpgate REQUIRED)
ulpgate_add_executable(square square.cu)
