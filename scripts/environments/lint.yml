# The linters behind `make lint`. The Makefile adds golangci-lint, which must be built by the Go that it checks.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - shellcheck=0.11.0
  - python=3.15
  - pip
  - pip:
      - ruff==0.17.8
      - mypy==2.5.0
