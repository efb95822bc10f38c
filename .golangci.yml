version: "2"
linters:
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nilnil
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # The vocabulary is in many languages.
      - path: extract/internal/vocab/|_test\.go
        linters: [misspell]
formatters:
  enable:
    - gofmt
