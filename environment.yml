# The native libraries behind bin/ocrsweep. `make` installs them into .native/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tesseract=5.5.3
  - libopencv=4.13.0=headless*
  - onnxruntime-cpp=1.24.2=*cpu
  - libtiff>=4.5
  - pkg-config
