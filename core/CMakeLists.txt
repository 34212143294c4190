phiscope_profile(core OPTIMIZE 2)
phiscope_profile(vulkan OPTIMIZE 1 HEADERS vulkan/vulkan_raii.hpp LIBRARIES Vulkan::Vulkan)

phiscope_target(phiscope_core LIBRARY PROFILE core FOLDERS . EXCEPT "^(blame|drawing|exports|gpu|graph|lint|reduce|source|workbench)/"
    LINK ${SPIRV_TOOLS_TARGET} SPIRV-Headers::SPIRV-Headers fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS PHISCOPE_VERSION="${PROJECT_VERSION}")

# Each folder with a heavy dependency is a library apart, so that a program loads only those that it calls.
phiscope_target(phiscope_source LIBRARY PROFILE core FOLDERS source EXCEPT "^source/glslang/" LINK phiscope_core)
phiscope_target(phiscope_glslang LIBRARY PROFILE core FOLDERS source/glslang
    LINK phiscope_source glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
if(PHISCOPE_SANITIZE)
    # glslang is built without the type information that this check needs.
    target_compile_options(phiscope_glslang PRIVATE -fno-sanitize=vptr)
    set_target_properties(phiscope_glslang PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endif()
phiscope_target(phiscope_gpu LIBRARY PROFILE core FOLDERS blame gpu lint reduce workbench EXCEPT "^gpu/vulkan/" LINK phiscope_core)
phiscope_target(phiscope_vulkan LIBRARY PROFILE vulkan FOLDERS gpu/vulkan LINK phiscope_gpu Vulkan::Vulkan)
phiscope_target(phiscope_graph LIBRARY PROFILE core FOLDERS drawing exports graph LINK phiscope_gpu PkgConfig::Graphviz)
# Only the worker calls Graphviz. In a batch, this file would make every program load it.
set_source_files_properties(graph/graphviz.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
