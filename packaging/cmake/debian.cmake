# The .deb, which CPack makes of the system route's build.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The phiscope project <phiscope@example.invalid>")
set(CPACK_PACKAGE_DESCRIPTION "Shows how a SPIR-V shader becomes SSA, one decision at a time, and what a GPU
then makes of it. Holds the window, the command line and the C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded or started while the programs run, so no linker knows of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "fonts-dejavu-core, libvulkan1, llvm-19, mesa-vulkan-drivers, qt6-qpa-plugins, spirv-tools")
# For building against the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, nlohmann-json3-dev, spirv-headers")
include(CPack)
