# "make help" lists the targets. Everything that they write is ignored by git, except the generated code and the studies.

GO ?= go
BIN := bin/puzzlebench$(shell $(GO) env GOEXE)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT := $(shell git describe --always --dirty --abbrev=12 --exclude '*' 2>/dev/null)
BUILD_FLAGS := -trimpath -ldflags '-X main.version=$(VERSION) -X main.commit=$(COMMIT)'
LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
STUDIES := convert password elevator
SWITCHED := (hardest.*((bfs-index|dp-map|dp-array|memo-table)/y=100000|bfs-(index|ring)/y=1000000)|farthest.*(string-digits/digits=4|a-star/digits=6)|random.*(iterative-dp|swar)/digits=10000)$$
PGO := reports/out/switches-pgo

.DEFAULT_GOAL := help
.PHONY: help build bench quick switches report profile calibrate studies test lint install dist

help: ## List the targets; flags pass through ARGS='...'
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/puzzlebench, after bringing the puzzles' generated code up to date
	@$(GO) run ./cmd/generate
	@$(GO) build $(BUILD_FLAGS) -o $(BIN) ./cmd/puzzlebench

bench: build ## Measure the puzzles and write the report (7 to 13 minutes)
	@$(BIN) run $(ARGS)

quick: build ## The same as a preview (45 seconds)
	@$(BIN) run --quick $(ARGS)

switches: build ## Measure some cases under Go's switches, for that study (7 minutes)
	@mkdir -p $(PGO)
	@$(GO) test -run '^$$' -benchtime 300ms -o $(PGO)/bench.test -cpuprofile $(PGO)/cpu.pprof ./bench >/dev/null \
		-bench '/=(hardest|farthest|random)/(index|dp|memo-table|string|star|swar)/(y=100000|digits=(4|6|10000))$$'
	@$(BIN) run --filter '$(SWITCHED)' --out reports/out/switches --rounds 24 --benchtime 80ms --budget 15m --layouts 24 \
		--with 'GOGC: GOGC=400' --with 'v3: GOAMD64=v3' --with 'no-checks: -gcflags=puzzlebench/...=-B' \
		--with 'PGO: -pgo=$(PGO)/cpu.pprof' --with 'old-GC: GOEXPERIMENT=nogreenteagc' \
		--with 'one-core: GOMAXPROCS=1' --with 'keep-pages: GODEBUG=madvdontneed=0' \
		--with 'new-Go: GOTOOLCHAIN=go1.27.3' $(ARGS)

report: build ## Write the report of the latest run again, or of RUN=DIR
	@$(BIN) report '$(or $(RUN),reports/out/latest)' $(ARGS)

profile: build ## Profile one case: CASE=Convert/workload=hardest/variant=dp-map/y=1000000
	@$(BIN) profile '$(or $(CASE),$(error name a case with CASE=...; "$(BIN) list --cases" shows them))' $(ARGS)

calibrate: build ## Measure how far the runner can be trusted on this machine (45 minutes)
	@$(GO) run ./cmd/calibrate --puzzlebench $(BIN) $(ARGS)

studies: build ## Render the studies and README from the reference run, or check the studies' claims on RUN=DIR or SWITCHES=DIR
ifdef RUN
	@status=0; for study in $(STUDIES); do \
		$(BIN) write reports/studies/$$study.md.tmpl --run '$(RUN)' --out reports/out/studies/$$study.md --list-claims $(ARGS) || status=1; \
	done; exit $$status
else ifdef SWITCHES
	@$(BIN) write reports/studies/switches.md.tmpl --run '$(SWITCHES)' --out reports/out/studies/switches.md --list-claims $(ARGS)
else
	@$(BIN) write reports/studies/switches.md.tmpl --run reports/reference/switches --charts reports/reference/charts $(ARGS)
	@for study in $(STUDIES); do \
		$(BIN) write reports/studies/$$study.md.tmpl --run reports/reference --charts reports/reference/charts $(ARGS) || exit; \
	done
	@$(BIN) write docs/README.md.tmpl --run reports/reference --charts reports/reference/charts --out README.md $(ARGS)
endif

test: ## Run the tests
	$(GO) test $(ARGS) ./...

lint: bin/golangci-lint ## Check formatting, go vet and golangci-lint
	@unformatted=$$(gofmt -l bench cmd docs reports variants); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	bin/golangci-lint run

bin/golangci-lint:
	GOBIN='$(CURDIR)/bin' $(GO) install $(LINTER)

install: ## Install puzzlebench into GOBIN
	$(GO) install $(BUILD_FLAGS) ./cmd/puzzlebench

dist: ## Build release archives and their checksums in dist/
	@$(GO) run ./cmd/dist --version '$(VERSION)' --commit '$(COMMIT)' --out dist $(PLATFORMS)
