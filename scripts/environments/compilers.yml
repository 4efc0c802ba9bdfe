# Go and a C++ compiler, for a machine that lacks either. `make` installs them into .tools/compilers/.
# An older Go fetches the one that go.mod asks for.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - go>=1.26
  - cxx-compiler
