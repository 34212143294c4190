phiscope_profile(core_tests OPTIMIZE 0 LIBRARIES Qt6::Test HEADERS QTest)
phiscope_profile(app_tests OPTIMIZE 0 LIBRARIES Qt6::Test Qt6::Widgets HEADERS QApplication QSignalSpy QTest QTreeView)

phiscope_target(phiscope_test_support LIBRARY PROFILE core_tests FOLDERS support
    LINK phiscope_core phiscope_glslang Qt6::Test)
set_source_files_properties(support/suite.cpp PROPERTIES
    COMPILE_DEFINITIONS PHISCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

phiscope_target(core_tests TESTS PROFILE core_tests MOC FOLDERS core FILES fuzz/*.cpp
    LINK phiscope_test_support phiscope_vulkan phiscope_graph phiscope_resources)
phiscope_target(app_tests TESTS PROFILE app_tests MOC FOLDERS app views
    LINK phiscope_test_support phiscope_app phiscope_vulkan)
phiscope_starts(core_tests phiscope-glslang)
phiscope_starts(app_tests phiscope-cli phiscope-worker)

phiscope_target(benchmarks TESTS PROFILE app_tests FOLDERS bench FILES app/window/window_fixture.cpp
    LINK phiscope_test_support phiscope_app)
phiscope_starts(benchmarks phiscope-cli phiscope-worker)

# GCC takes the files of a batch for headers, and so warns of a lambda in a suite that captures a file-local type.
foreach(program core_tests app_tests)
    target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endforeach()

add_test(NAME install.Library COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DDEPENDENCIES=${CMAKE_PREFIX_PATH}"
    -DFLAGS=$<$<BOOL:${PHISCOPE_SANITIZE}>:-fsanitize=address,undefined>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.cmake)

# libFuzzer needs Clang, so fuzz/engine is a project apart. This target only tells the lint how to read it.
phiscope_target(fuzz_engine LIBRARY PROFILE core FOLDERS fuzz/engine LINK phiscope_core)
set_target_properties(fuzz_engine PROPERTIES EXCLUDE_FROM_ALL ON)
set_source_files_properties(fuzz/engine/main.cpp PROPERTIES COMPILE_DEFINITIONS PHISCOPE_FUZZ_FUNCTION=read)

configure_file(suites.cmake.in suites.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)
