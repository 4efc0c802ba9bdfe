# The native libraries behind bin/ocrsweep. `make` installs them into .native/, and adds ONNX Runtime with this pip.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tesseract=5.5.3
  # gocv does not build against OpenCV 5.
  - libopencv=4.13.0=headless*
  # OpenCV links a BLAS that is never used here. OpenBLAS would spin threads at every start.
  - libblas=*=*netlib
  - libtiff>=4.5
  - pip
