# Python, as in .python-version, with a torch for the CPU. `make adapters` installs it into .tools/adapters/, and adds the rest.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  # The latest pair that conda-forge has built for that Python.
  - pytorch-cpu
  - torchvision=*=cpu*
