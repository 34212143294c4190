cmake_minimum_required(VERSION 3.25)
project(first_phi LANGUAGES CXX)

find_package(phiscope 0.2 REQUIRED)

add_executable(first_phi first_phi.cpp)
target_link_libraries(first_phi PRIVATE phiscope::core)
