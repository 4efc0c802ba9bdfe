# environment.yml with ONNX Runtime's CUDA build. `make ENVIRONMENT=environment.gpu.yml` installs it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tesseract=5.5.3
  - libopencv=4.13.0=headless*
  - onnxruntime-cpp=1.26.0=*cuda*
  - libtiff>=4.5
  - pkg-config
  # The CUDA provider loads these, and its package does not ask for them.
  - cuda-version=12.9
  - cuda-cudart
  - libcublas
  - libcufft
  - cudnn=9
