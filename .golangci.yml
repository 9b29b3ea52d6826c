version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Closing what was only read, and clearing away scratch files, cannot lose anything.
      exclude-functions: [(*os.File).Close, os.Remove, os.RemoveAll]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: unused-parameter
        - name: context-as-argument
        - name: file-length-limit
          arguments: [{max: 400}]
    gocritic:
      disabled-checks: [appendAssign, ifElseChain]
  exclusions:
    warn-unused: false
formatters:
  enable: [gofmt, golines]
  settings:
    golines: {max-len: 120, tab-len: 4, reformat-tags: false, chain-split-dots: true}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
