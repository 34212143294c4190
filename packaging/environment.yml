# The conda-forge route of ./dev, which recreates the environment whenever this file changes.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4.14
  - clang-tools=22.1
  - cli11=2.7
  - cmake=4.4
  - cxx-compiler=2.0
  - fmt=12.2
  - glslang=16.6
  - graphviz=14.1
  - gxx=15.3
  - libgl-devel=1.7
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - llvm-tools=22.1
  - mesa-lavapipe=26.2
  - mold=2.40
  - ninja=1.13
  - nlohmann_json=3.12
  - pkg-config=0.29
  - python=3.13
  - qt6-main=6.11
  - spirv-headers=1.4.350
  - spirv-tools=2026.2
  - vulkan-validation-layers=1.4.341
