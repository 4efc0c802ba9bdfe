# environment.yml with what ONNX Runtime's CUDA build loads. `make ENVIRONMENT=environment.gpu.yml` installs both.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tesseract=5.5.3
  - libopencv=4.13.0=headless*
  # OpenCV links a BLAS that is never used here. OpenBLAS would spin threads at every start.
  - libblas=*=*netlib
  - libtiff>=4.5
  - pip
  - cuda-version=13.0
  - cuda-cudart
  - cuda-nvrtc
  - libcublas
  - libcufft
  - libcurand
  - cudnn=9
