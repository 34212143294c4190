# Read by find_package(phiscope). Gives the target phiscope::core.
include(CMakeFindDependencyMacro)
find_dependency(fmt CONFIG)
find_dependency(nlohmann_json CONFIG)
find_dependency(SPIRV-Headers CONFIG)
find_dependency(SPIRV-Tools CONFIG)

include(${CMAKE_CURRENT_LIST_DIR}/phiscope-targets.cmake)
