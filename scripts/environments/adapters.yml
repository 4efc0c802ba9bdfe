# Python, as in .python-version, with a torch for the CPU. `make adapters` installs it into .tools/adapters/, and adds the rest.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pytorch-cpu=2.14.1
  - torchvision=*=cpu*
