version: "2"
run:
  tests: true
  build-tags: [gocv_specific_modules, customenv]
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # The layout table of docs/development.md. Each rule names the folders that may not import a row.
    # An engine or a grid is also kept from runs and prices.
    depguard:
      rules:
        metrics:
          files: ["${base-path}/table/**"]
          deny: [pkg: ocrsweep/metrics]
        matcher:
          files: ["${base-path}/{table,metrics}/**"]
          deny: [pkg: ocrsweep/matcher]
        profiles:
          files: ["${base-path}/{table,metrics,matcher,engines}/**"]
          deny: [pkg: ocrsweep/profiles]
        results:
          files: ["${base-path}/{table,metrics,matcher,engines}/**", "${base-path}/profiles/*.go"]
          deny: [pkg: ocrsweep/results]
        analysis:
          files: ["${base-path}/{table,metrics,matcher,engines,results}/**", "${base-path}/profiles/*.go"]
          deny: [pkg: ocrsweep/analysis]
        report:
          files: ["${base-path}/{table,metrics,matcher,profiles,results,analysis}/**"]
          deny: [pkg: ocrsweep/report]
        cgo:
          files:
            - ${base-path}/{table,metrics,matcher,profiles,results,analysis,report}/**
            - "!${base-path}/{matcher/grid,profiles/meter}/**"
          deny: [pkg: gocv.io, pkg: github.com/otiai10, pkg: github.com/yalue, pkg: github.com/NVIDIA, pkg: ocrsweep/profiles/meter,
            pkg: ocrsweep/internal/imaging, pkg: ocrsweep/internal/onnx, pkg: ocrsweep/internal/native, pkg: ocrsweep/internal/doctor]
        meter:
          files: ["${base-path}/internal/{imaging,onnx}/**"]
          deny: [pkg: ocrsweep/profiles/meter]
        # From here on it is shorter to name the folders that may.
        pages:
          files: ["!${base-path}/{pages,datasets,finder,matcher/grid,engines,sweep,choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/pages]
        datasets:
          files: ["!${base-path}/{datasets,finder,matcher/grid,engines,sweep,choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/datasets]
        finder-and-grid:
          files: ["!${base-path}/{finder,matcher/grid,engines,sweep,choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/finder, pkg: ocrsweep/matcher/grid]
        engines:
          files: ["!${base-path}/{engines,sweep,choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/engines]
        sweep:
          files: ["!${base-path}/{sweep,choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/sweep]
        user-path:
          files: ["!${base-path}/{choose,extract,label,cmd,bench}/**"]
          deny: [pkg: ocrsweep/choose, pkg: ocrsweep/extract, pkg: ocrsweep/label]
    misspell:
      ignore-rules: [utilisation]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go$, linters: [depguard]}
formatters:
  enable:
    - gofmt
