cmake_minimum_required(VERSION 3.25)
project(forward LANGUAGES CXX)

find_package(phiscope 0.1 REQUIRED)

add_library(forward MODULE forward.cpp)
target_link_libraries(forward PRIVATE phiscope::core)
