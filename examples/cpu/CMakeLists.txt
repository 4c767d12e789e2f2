cmake_minimum_required(VERSION 3.25)
project(my_cast LANGUAGES CXX)
find_package(ulpgate REQUIRED)
ulpgate_add_executable(my_cast my_cast.cpp)
