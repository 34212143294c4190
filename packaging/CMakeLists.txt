# What `cmake --install` installs, which is also what both packages hold.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The programs look for the worker and the compiler beside themselves.
install(TARGETS phiscope phiscope-cli phiscope-worker phiscope-glslang)
# The command line looks for this in ../lib/phiscope, whatever the system calls its folder of libraries.
install(TARGETS cli-qt DESTINATION lib/phiscope)

install(FILES desktop/phiscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/phiscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ../resources/icons/phiscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

# Builds all that is installed.
add_custom_target(installables ALL)
add_dependencies(installables programs)

function(phiscope_manual_page program summary)
    add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} manual_page.py VERBATIM
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual_page.py $<TARGET_FILE:${program}> ${program}.1
            --version ${PROJECT_VERSION} --summary ${summary})
    target_sources(installables PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${program}.1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()
phiscope_manual_page(phiscope "step through a shader's translation from SPIR-V to SSA")
phiscope_manual_page(phiscope-cli "translate, run, draw and compare SPIR-V shaders with no window")

set(headerFolder ${CMAKE_INSTALL_INCLUDEDIR}/phiscope)
set(configFolder ${CMAKE_INSTALL_LIBDIR}/cmake/phiscope)
set_target_properties(phiscope_core PROPERTIES EXPORT_NAME core)
target_compile_features(phiscope_core INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
install(TARGETS phiscope_core EXPORT phiscope-targets INCLUDES DESTINATION ${headerFolder})
file(STRINGS installed-headers.txt headers REGEX "^core/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS installed-headers.txt)
foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ../${header} DESTINATION ${headerFolder}/${folder})
endforeach()
# A released header that has moved still answers at its old path.
install(DIRECTORY compat/core DESTINATION ${headerFolder})
install(EXPORT phiscope-targets NAMESPACE phiscope:: DESTINATION ${configFolder})
write_basic_package_version_file(phiscope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/phiscope-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/phiscope-config-version.cmake
    DESTINATION ${configFolder})

include(cmake/debian.cmake)
