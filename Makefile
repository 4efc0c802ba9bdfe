# `make demo`, `make test` and `make build` each set up whatever is missing. None needs root.

NATIVE      ?= $(CURDIR)/.native
TOOLS       ?= $(CURDIR)/.tools
ENVIRONMENT ?= environment.yml

export PKG_CONFIG_PATH := $(NATIVE)/lib/pkgconfig
export PKG_CONFIG      := $(NATIVE)/bin/pkg-config
export CGO_ENABLED     := 1
# go-nvml wraps NVML's deprecated calls too, and would print a warning for each.
export CGO_CFLAGS      := -O2 -g -Wno-deprecated-declarations
export CGO_CPPFLAGS    := -I$(NATIVE)/include
export CGO_LDFLAGS     := -L$(NATIVE)/lib -Wl,-rpath,$(NATIVE)/lib -Wl,--as-needed
export GOFLAGS         := -trimpath

.PHONY: build demo test lint models env

build: $(NATIVE)/.installed
	go build -o bin/ocrsweep ./cmd/ocrsweep

models: build
	scripts/models.sh bin/ocrsweep $(TOOLS)

demo: models
	rm -rf runs/demo
	bin/ocrsweep sweep --out runs/demo

test: models
	go test -timeout 40m ./...

lint: $(NATIVE)/.installed $(TOOLS)/lint/.installed
	$(TOOLS)/lint/bin/golangci-lint run ./...
	go vet ./...

# For running the go command directly: eval "$(make -s env)"
env: $(NATIVE)/.installed
	@$(foreach name,PKG_CONFIG_PATH PKG_CONFIG CGO_ENABLED CGO_CFLAGS CGO_CPPFLAGS CGO_LDFLAGS GOFLAGS,echo "export $(name)='$($(name))'";)

$(NATIVE)/.installed: $(ENVIRONMENT)
	scripts/conda-prefix.sh $< $(@D)

$(TOOLS)/lint/.installed: environment.lint.yml
	scripts/conda-prefix.sh $< $(@D)
