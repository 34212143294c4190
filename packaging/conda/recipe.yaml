# Packages the conda route's build. ./dev package sets the variables, and gives as a variant the versions of the
# packages that the build used, so that their run exports are the right ones.
package:
  name: phiscope
  version: ${{ env.get("PHISCOPE_VERSION") }}

source:
  path: ../../LICENSE

build:
  script:
    env:
      PHISCOPE_BUILD: ${{ env.get("PHISCOPE_BUILD") }}
      CMAKE: ${{ env.get("PHISCOPE_CMAKE") }}
    content: '"$CMAKE" --install "$PHISCOPE_BUILD" --prefix "$PREFIX" --strip'

requirements:
  host:
    - fmt
    - glslang
    - graphviz
    - libvulkan-loader
    - qt6-main
    - spirv-tools
  run:
    - __glibc >=${{ sysroot_linux_64 }}
    - glslang >=${{ glslang }}
    - libgcc >=${{ gxx }}
    - libstdcxx >=${{ gxx }}
    - llvm-tools >=${{ llvm_tools }}
    - mesa-lavapipe >=${{ mesa_lavapipe }}
    - nlohmann_json ${{ nlohmann_json }}.*
    - spirv-headers ${{ spirv_headers }}.*
    - spirv-tools >=${{ spirv_tools }}

tests:
  - script:
      - phiscope --version
      - phiscope-cli render :/examples/julia.frag -o julia.png --device llvmpipe

about:
  summary: Step through a shader's translation from SPIR-V to SSA
  license: MIT
  license_file: LICENSE
