# Python for `make bench`. `make` installs it into .tools/python/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # As in .python-version: ONNX Runtime has no build for 3.15 yet.
  - python=3.14
  - pip
