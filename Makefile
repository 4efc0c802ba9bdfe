# `make demo`, `make test` and `make build` each set up whatever is missing. None needs root.

NATIVE      ?= $(CURDIR)/.native
TOOLS       ?= $(CURDIR)/.tools
PREFIX      ?= $(HOME)/.local
# A prefix that has CUDA keeps it until another environment is asked for.
ENVIRONMENT ?= environment$(if $(wildcard $(NATIVE)/conda-meta/cudnn-*),.gpu).yml

ifneq ($(words $(NATIVE) $(TOOLS)),2)
$(error cgo and conda cannot use a path with spaces: move the checkout, or set NATIVE and TOOLS to folders without any)
endif

# Version 1.24 multiplies 8-bit integers wrongly on CPUs with AMX.
ONNXRUNTIME   := onnxruntime$(if $(findstring .gpu.,$(ENVIRONMENT)),-gpu)==1.32.0
GOLANGCI_LINT := v2.16.0

SETUP := $(NATIVE)/.installed
# Each demo and benchmark gets a new folder, so that nothing need be deleted.
NOW   := $(shell date +%Y%m%d-%H%M%S)

# Go has GOTOOLCHAIN since 1.21, from when it fetches the version that go.mod asks for.
ifeq ($(and $(shell go env GOTOOLCHAIN 2>/dev/null),$(shell command -v $(CXX))),)
SETUP += $(TOOLS)/compilers/.installed
COMPILER_VARIABLES := PATH CC CXX GOTOOLCHAIN
export GOTOOLCHAIN := auto
export PATH := $(TOOLS)/compilers/bin:$(PATH)
export CC   := $(TOOLS)/compilers/bin/cc
export CXX  := $(TOOLS)/compilers/bin/c++
endif

export CGO_ENABLED     := 1
# go-nvml wraps NVML's deprecated calls too, and would print a warning for each.
export CGO_CFLAGS      := -O2 -g -Wno-deprecated-declarations
export CGO_CPPFLAGS    := -I$(NATIVE)/include -I$(NATIVE)/include/opencv4
export CGO_CXXFLAGS    := -O2 -g -DNDEBUG
# The old kind of search path also holds for the libraries that ONNX Runtime opens later.
export CGO_LDFLAGS     := -L$(NATIVE)/lib -Wl,--disable-new-dtags,-rpath,$(NATIVE)/lib -Wl,--as-needed -lopencv_imgcodecs -lopencv_imgproc -lopencv_core
# Of OpenCV, gocv then binds only the core and image modules, which leaves out the video codecs and their licences.
# It takes them from the flags above, since Go refuses a folder from pkg-config that holds a linker script.
export GOFLAGS         := -trimpath -tags=gocv_specific_modules,customenv

.PHONY: bench bench-gpu build demo test lint models env

build: $(SETUP)
	go build -ldflags="-s -w" -o bin/ocrsweep ./cmd/ocrsweep

models: build
	scripts/models.sh bin/ocrsweep $(NATIVE)/bin/python

demo: models
	scripts/demo.sh bin/ocrsweep runs/demo-$(NOW)

# Go's test cache does not know when a native library has changed.
test: models
	go test -count 1 -timeout 40m ./...

# rapidocr beside Python RapidOCR, on one thread: make bench DATASET=DATA/icdar2013 BENCH_FLAGS='--dpi 150'
bench: models $(TOOLS)/bench/.installed
	OCRSWEEP_PYTHON=$(TOOLS)/bench/bin/python bin/ocrsweep sweep --workers 1 --threads 1 --out runs/bench-$(NOW) \
		--engine rapidocr --engine pyrapidocr:preset=openvino --engine pyrapidocr:preset=tuned \
		$(if $(DATASET),--dataset "$(DATASET)") $(BENCH_FLAGS)
	$(TOOLS)/bench/bin/python bench/cpu_ratios.py runs/bench-$(NOW)

# CUDA's words against the CPU's, and a profile of each: make bench-gpu ENVIRONMENT=environment.gpu.yml
bench-gpu: models $(TOOLS)/python/.installed
	$(TOOLS)/python/bin/python bench/gpu.py runs/gpu-$(NOW) $(if $(DATASET),--dataset "$(DATASET)")

$(TOOLS)/bench/.installed: bench/rapidocr-requirements.txt | $(TOOLS)/python/.installed
	$(TOOLS)/python/bin/python -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

lint: $(SETUP) $(TOOLS)/lint/.installed $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)/golangci-lint
	PATH="$(TOOLS)/golangci-lint-$(GOLANGCI_LINT):$(TOOLS)/lint/bin:$$PATH" scripts/lint.sh

$(TOOLS)/golangci-lint-%/golangci-lint: | $(SETUP)
	GOBIN=$(@D) CGO_ENABLED=0 go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$*

install: models $(TOOLS)/bundle/.installed
	PATH="$(TOOLS)/bundle/bin:$$PATH" scripts/install.sh bin/ocrsweep $(NATIVE) "$(DESTDIR)$(PREFIX)"

dist: models $(TOOLS)/bundle/.installed
	mkdir -p dist && stage=$$(mktemp -d dist/.stage.XXXXXX) && trap 'rm -rf "$$stage"' EXIT && \
	PATH="$(TOOLS)/bundle/bin:$$PATH" scripts/bundle.sh bin/ocrsweep $(NATIVE) "$$stage/ocrsweep" && \
	tar -C "$$stage" --owner=0 --group=0 -czf dist/ocrsweep-linux-$$(uname -m).tar.gz ocrsweep

# The optional Python engines. ADAPTERS picks among their tests, as in ADAPTERS='RapidOCR|EasyOCR'.
.PHONY: adapters test-adapters
adapters: $(TOOLS)/adapters/.installed
	$(TOOLS)/adapters/bin/python -m pip install --quiet -r engines/adapters/requirements.txt
	@echo "export OCRSWEEP_PYTHON=$(TOOLS)/adapters/bin/python"

test-adapters: $(SETUP) adapters
	OCRSWEEP_TEST_PYTHON=$(TOOLS)/adapters/bin/python go test -count 1 -timeout 40m -run '$(ADAPTERS)' ./engines/adapters

# For running the go command directly: eval "$(make -s env)"
env: $(SETUP)
	@$(foreach name,CGO_ENABLED CGO_CFLAGS CGO_CXXFLAGS CGO_CPPFLAGS CGO_LDFLAGS GOFLAGS $(COMPILER_VARIABLES),echo "export $(name)='$($(name))'";)

# The script compares contents, since a file's age does not say whether it is the one that was installed.
.PHONY: always install dist
$(NATIVE)/.installed: $(ENVIRONMENT) always
	@scripts/conda-prefix.sh $< $(@D)
	@scripts/onnxruntime.sh $(ONNXRUNTIME) $(@D)

$(TOOLS)/%/.installed: scripts/environments/%.yml always
	@scripts/conda-prefix.sh $< $(@D)
