# Everything here is compiled in under its own path: resources/examples/x is :/examples/x.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM files CMakeLists.txt)

# Objects, since a linker would drop from an archive the initialisers that nothing refers to.
add_library(phiscope_resource_objects OBJECT)
qt_add_resources(phiscope_resource_objects resources PREFIX / FILES ${files})
target_link_libraries(phiscope_resource_objects PRIVATE Qt6::Core)

add_library(phiscope_resources INTERFACE)
target_link_libraries(phiscope_resources INTERFACE $<TARGET_OBJECTS:phiscope_resource_objects> Qt6::Core)
add_dependencies(phiscope_resources phiscope_resource_objects)
