# A project apart, since it needs Clang and neither Qt nor the heavy libraries. The script `run` configures it.
cmake_minimum_required(VERSION 3.25)
project(phiscope_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(SPIRV-Headers CONFIG REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../../)
include_directories(${root})
add_compile_definitions(_GLIBCXX_ASSERTIONS PHISCOPE_VERSION="fuzzed")
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -fno-omit-frame-pointer -Wno-missing-field-initializers
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined
    LINKER:--wrap=__sanitizer_cov_trace_cmp8,--wrap=__sanitizer_cov_trace_const_cmp8)
link_libraries(SPIRV-Tools SPIRV-Headers::SPIRV-Headers fmt::fmt)

set(patterns * analysis/* base/* cf/* dump/* emit/* eval/* explain/* explain/compact/* ir/* marks/* passes/* spirv/*
    ssa/* text/* trace/*
    translate/* translate/formulas/* source/dialect source/foreign source/hlsl_entry source/includes source/sections
    source/shadertoy source/stage source/supplies source/tac/* source/three_js source/tokens)
list(TRANSFORM patterns REPLACE "(.+)" "${root}core/\\1.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(core STATIC ${sources})
target_precompile_headers(core PRIVATE <algorithm> <array> <functional> <map> <memory> <optional> <ranges> <span> <string>
    <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)

add_library(mutate OBJECT mutate.cpp)
function(fuzz_target name function)
    add_executable(${name} main.cpp ../${name}.cpp)
    target_compile_definitions(${name} PRIVATE PHISCOPE_FUZZ_FUNCTION=${function})
    target_link_libraries(${name} PRIVATE mutate core)
endfunction()
fuzz_target(readers read)
fuzz_target(translator translate)
