cmake_minimum_required(VERSION 3.25)
project(solutions LANGUAGES CXX)

find_package(phiscope 0.1 REQUIRED)

add_library(solutions MODULE solutions.cpp)
target_link_libraries(solutions PRIVATE phiscope::core)
