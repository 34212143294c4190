cmake_minimum_required(VERSION 3.25)
project(shifts LANGUAGES CXX)

find_package(phiscope 0.2 REQUIRED)

add_library(shifts MODULE shifts.cpp)
target_link_libraries(shifts PRIVATE phiscope::core)
