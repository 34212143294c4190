# Installs the build in a prefix of its own, and uses it as someone with no checkout would.
# Takes SOURCE, BUILD, GENERATOR, COMPILER, FLAGS and DEPENDENCIES, the prefixes of the libraries.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/install_test)
set(prefix "${scratch}/a prefix")
file(REMOVE_RECURSE ${scratch})
file(MAKE_DIRECTORY ${scratch})

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
        COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect text)
    foreach(pattern IN LISTS ARGN)
        if(NOT text MATCHES "${pattern}")
            message(FATAL_ERROR "expected '${pattern}' in:\n${text}")
        endif()
    endforeach()
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix})

# The only driver on offer is the one in the prefix, as in a conda environment on a machine without Mesa.
list(TRANSFORM DEPENDENCIES APPEND /share/vulkan/icd.d/lvp_icd*.json OUTPUT_VARIABLE patterns)
file(GLOB lavapipe ${patterns})
if(lavapipe)
    file(COPY ${lavapipe} DESTINATION ${prefix}/share/vulkan/icd.d)
    set(ENV{XDG_DATA_DIRS} ${scratch})
    unset(ENV{VK_ADD_DRIVER_FILES})
endif()
run(${prefix}/bin/phiscope-cli render :/examples/julia.frag -o julia.png)
file(READ ${scratch}/julia.png signature LIMIT 4 HEX)
expect("${signature}" 89504e47)

foreach(variable DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM)
    unset(ENV{${variable}})
endforeach()
execute_process(COMMAND ${prefix}/bin/phiscope ERROR_VARIABLE messages RESULT_VARIABLE status TIMEOUT 60)
expect("${status}: ${messages}" "^1: .*there is no display")

file(READ ${prefix}/share/man/man1/phiscope-cli.1 page)
expect("${page}" "-spec [^\n]*fR\n..Set a" "EVERY COMMAND.*-stage STAGE.fR\n..The stage of GLSL.*SS ..phiscope.-cli render.*-size")
file(READ ${prefix}/share/man/man1/phiscope.1 page)
expect("${page}" "-stage <STAGE>.fR\n..The stage of GLSL")

file(GLOB_RECURSE configFiles ${prefix}/*.cmake)
foreach(file IN LISTS configFiles)
    file(READ ${file} config)
    string(FIND "${config}" ${SOURCE} at)
    if(NOT at EQUAL -1)
        message(FATAL_ERROR "${file} names the checkout")
    endif()
endforeach()

# A program that asks for the first release gets this one.
list(FILTER configFiles INCLUDE REGEX "config-version")
set(PACKAGE_FIND_VERSION 0.1)
include(${configFiles})
expect("${PACKAGE_VERSION_COMPATIBLE}" TRUE)

file(GLOB_RECURSE headers ${prefix}/include/*.h)
foreach(header IN LISTS headers)
    file(STRINGS ${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include .([^\"]+).*" "\\1")
    foreach(name IN LISTS includes)
        if(NOT EXISTS ${prefix}/include/phiscope/${name})
            message(FATAL_ERROR "${header} includes ${name}, which is not installed")
        endif()
    endforeach()
endforeach()

cmake_path(CONVERT "${prefix};${DEPENDENCIES}" TO_NATIVE_PATH_LIST searchPath)
set(ENV{CMAKE_PREFIX_PATH} ${searchPath})
set(examples ${prefix}/share/doc/phiscope/docs/examples)
function(build_project source folder)
    run(${CMAKE_COMMAND} -S ${source} -B ${folder} -G ${GENERATOR}
        -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
    run(${CMAKE_COMMAND} --build ${folder})
endfunction()
foreach(example hooks plugin exercise)
    build_project(${examples}/${example} ${example})
endforeach()
build_project(${SOURCE}/tests/install/exercise solutions)

run(${prefix}/bin/phiscope-cli emit :/examples/julia.frag --passes none -o julia.spv)
run(${scratch}/hooks/first_phi julia.spv)
expect("${output}" "\n[0-9]+: [^\n]*needs the phi" "Stopped at the first phi:\n.*= phi")

set(withPlugin --plugin plugin/libshifts.so ${examples}/plugin/tiles.comp)
run(${prefix}/bin/phiscope-cli dump ${withPlugin} --view ssa)
expect("${output}" "row.1: uint = ushr index.1, 3" "column.1: uint = and index.1, 7")
run(${prefix}/bin/phiscope-cli dump ${withPlugin} --view ssa --passes promote)
expect("${output}" "udiv index.1, 8")
run(${prefix}/bin/phiscope-cli dump ${withPlugin} --format json)
expect("${output}" "is a power of two")
run(${prefix}/bin/phiscope-cli verify ${withPlugin})
expect("${output}" ": same")
# The window loads its plug-ins before it asks for a display.
execute_process(COMMAND ${prefix}/bin/phiscope ${withPlugin} WORKING_DIRECTORY ${scratch}
    ERROR_VARIABLE messages RESULT_VARIABLE status TIMEOUT 60)
expect("${status}: ${messages}" "^1: .*there is no display")

function(check_answer plugin pass)
    execute_process(COMMAND ${prefix}/bin/phiscope-cli grade --plugin ${plugin} ${pass} ${examples}/exercise/shaders
        WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE report RESULT_VARIABLE status TIMEOUT 120)
    expect("${status}: ${report}" ${ARGN})
endfunction()
check_answer(exercise/libforward.so forward "^1: " "1-stored.comp: failed" "wants 1 load: the pass found 2 and left 2")
check_answer(solutions/libsolutions.so right "^0: ")
check_answer(solutions/libsolutions.so careless "^1: " "3-call.comp: failed\n +validity +passed\n +meaning +failed"
    "5-same-place.comp: failed\n +validity +passed\n +meaning +failed")
check_answer(solutions/libsolutions.so hasty "^1: " "4-branch.comp: failed\n +validity +passed\n +meaning +failed")

file(REMOVE_RECURSE ${scratch})
