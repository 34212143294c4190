# libFuzzer comes with Clang alone. The libraries are those of packaging/environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1
  - compiler-rt=22.1
  - llvm-tools=22.1
