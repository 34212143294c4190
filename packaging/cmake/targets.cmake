# Settings for every target, and the functions that the folders declare theirs with.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
# Told that the compiler has concepts, the moc of Qt 6.4 reads <concepts> and fails to parse it.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)
# Nor can it parse GCC 12's <chrono> where that is the first standard header, so it is told that it has read that one.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CHRONO)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

include_directories(${PROJECT_SOURCE_DIR})
# The interpreter must round after every operation, so the compiler may not fuse them.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fPIC)
add_link_options(LINKER:--as-needed)

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold PHISCOPE_HAVE_MOLD)
if(PHISCOPE_HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

if(PHISCOPE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
    # The instrumentation makes GCC's flow analysis see things.
    add_compile_options(-Wno-maybe-uninitialized)
endif()

# Builds the programs that users run, without the tests.
add_custom_target(programs)

# phiscope_profile(NAME OPTIMIZE LEVEL [HEADERS ...] [LIBRARIES ...] [DEFINITIONS ...])
# A profile is a precompiled header together with the flags it was made with, which its users must share.
# LEVEL holds unless CMAKE_BUILD_TYPE is set.
function(phiscope_profile name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" OPTIMIZE "HEADERS;LIBRARIES;DEFINITIONS")
    if(PHISCOPE_QUICK AND arg_OPTIMIZE GREATER 1)
        set(arg_OPTIMIZE g)
    elseif(PHISCOPE_QUICK)
        set(arg_OPTIMIZE 0)
    elseif(PHISCOPE_SANITIZE AND arg_OPTIMIZE GREATER 1)
        set(arg_OPTIMIZE 1)
    endif()
    add_library(${name}_flags INTERFACE)
    target_compile_options(${name}_flags INTERFACE $<$<CONFIG:>:-O${arg_OPTIMIZE}>)
    target_compile_definitions(${name}_flags INTERFACE ${arg_DEFINITIONS})
    target_link_libraries(${name}_flags INTERFACE fmt::fmt Threads::Threads ${arg_LIBRARIES})

    file(CONFIGURE OUTPUT ${name}_pch.cpp CONTENT "")
    add_library(${name}_pch OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}_pch.cpp)
    target_link_libraries(${name}_pch PRIVATE ${name}_flags)
    set(headers algorithm array cstdint functional map memory optional span string string_view unordered_map
        unordered_set utility variant vector fmt/format.h ${arg_HEADERS})
    list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
    target_precompile_headers(${name}_pch PRIVATE ${headers})
endfunction()

# Most of a small file's time goes on its headers and their templates, which a folder's files largely share.
function(phiscope_batch_by_folder name)
    # Relative paths let the compiler cache serve another checkout. CMake knows the property from 4.0 on.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "in/${folder}" batch)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
    endforeach()
endfunction()

# phiscope_target(NAME LIBRARY|MODULE|PROGRAM|TESTS PROFILE NAME [MOC] [FOLDERS ...] [EXCEPT REGEX] [FILES ...] [LINK ...])
# Makes a target of all the sources under FOLDERS. Where there are none, a library only passes its links on.
function(phiscope_target name kind)
    cmake_parse_arguments(PARSE_ARGV 2 arg MOC "PROFILE;EXCEPT" "FOLDERS;FILES;LINK")
    set(patterns ${arg_FOLDERS})
    list(TRANSFORM patterns APPEND /*.cpp OUTPUT_VARIABLE sourcePatterns)
    list(TRANSFORM patterns APPEND /*.h OUTPUT_VARIABLE headerPatterns)
    set(sources)
    if(arg_FOLDERS)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
            ${sourcePatterns} ${headerPatterns})
    endif()
    if(arg_FILES)
        file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FILES})
        list(APPEND sources ${files})
    endif()
    if(arg_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
    endif()

    if(NOT sources MATCHES "\\.cpp")
        if(kind STREQUAL LIBRARY)
            add_library(${name} INTERFACE)
            target_link_libraries(${name} INTERFACE ${arg_LINK})
        endif()
        return()
    endif()

    if(kind STREQUAL LIBRARY)
        add_library(${name} STATIC ${sources})
    elseif(kind STREQUAL MODULE)
        add_library(${name} MODULE ${sources})
        # A definition of its own would keep it from sharing the precompiled header.
        set_target_properties(${name} PROPERTIES PREFIX "" DEFINE_SYMBOL ""
            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/phiscope)
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    else()
        add_executable(${name} ${sources})
    endif()
    if(kind STREQUAL PROGRAM)
        add_dependencies(programs ${name})
    endif()
    target_link_libraries(${name} PUBLIC ${arg_LINK} PRIVATE $<BUILD_INTERFACE:${arg_PROFILE}_flags>)
    target_precompile_headers(${name} REUSE_FROM ${arg_PROFILE}_pch)
    # moc needs no header but the one that it is given, and reading Qt's would take it a second for each file.
    set_target_properties(${name} PROPERTIES AUTOMOC ${arg_MOC} AUTOMOC_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
    # Each suite pays for QtTest's templates again, so suites are batched on every route.
    if(PHISCOPE_UNITY OR kind STREQUAL TESTS)
        phiscope_batch_by_folder(${name} ${sources})
    endif()
    # AUTOMOC watches only the files that it already knows, and would miss one that the glob has just found.
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${name}_autogen/timestamp)
endfunction()

# Has NAME bring the other programs that it starts up to date.
function(phiscope_starts name)
    foreach(program IN LISTS ARGN)
        if(TARGET ${name} AND TARGET ${program})
            add_dependencies(${name} ${program})
        endif()
    endforeach()
endfunction()
