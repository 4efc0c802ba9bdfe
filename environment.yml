# The native libraries behind bin/ocrsweep. `make` installs them into .native/, and adds ONNX Runtime with this pip.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tesseract=5.5.3
  # gocv does not build against OpenCV 5.
  - libopencv=4.13.0=headless*
  - libtiff>=4.5
  - pip
