version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    depguard:
      rules:
        reports:
          files: ["**/reports/**/*.go", "**/reports/*.go"]
          list-mode: lax
          allow: [puzzlebench/reports, puzzlebench/bench/results, puzzlebench/bench/naming, puzzlebench/bench/stats]
          deny:
            - {pkg: puzzlebench/, desc: "a report knows only results, names and statistics"}
        measuring:
          files: ["**/bench/**/*.go", "**/bench/*.go", "**/variants/**/*.go", "**/variants/*.go"]
          deny:
            - {pkg: puzzlebench/reports, desc: a measurement travels one way}
        generic:
          files: ["**/bench/*/*.go", "**/bench/*/**/*.go"]
          deny:
            - {pkg: puzzlebench/variants, desc: generic code knows no puzzle}
        shared:
          files: ["**/bench/{results,naming,stats}/*.go", "**/bench/results/**/*.go"]
          list-mode: lax
          allow: [puzzlebench/bench/results, puzzlebench/bench/naming, puzzlebench/bench/stats]
          deny:
            - {pkg: puzzlebench/, desc: "what reports import must not bring the runner along"}
        copied:
          files: ["**/bench/driver/*.go", "**/bench/problem/harness/*.go"]
          list-mode: strict
          allow: [$gostd]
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
    rules:
      # A variant's comment is its idea, which reports show.
      - {path: '^variants/(convert|password|elevator)/', text: '^exported: '}
formatters:
  enable: [gofmt, golines]
  settings:
    golines: {max-len: 120, tab-len: 4, reformat-tags: false, chain-split-dots: true}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
