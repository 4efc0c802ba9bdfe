version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    misspell:
      ignore-rules: [utilisation]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable:
    - gofmt
