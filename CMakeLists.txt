cmake_minimum_required(VERSION 3.25)
project(phiscope VERSION 0.2.0 DESCRIPTION "Step through a shader's translation from SPIR-V to SSA" LANGUAGES CXX)

option(PHISCOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PHISCOPE_QUICK "Hardly optimize, which builds much sooner and runs some times slower" OFF)
option(PHISCOPE_UNITY "Compile the programs' sources of each folder as one, which is much quicker from cold" ON)

include(packaging/cmake/dependencies.cmake)
include(packaging/cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
