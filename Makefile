.DEFAULT_GOAL := help
.PHONY: help build release demo test test-extended test-timescale test-compression test-upgrade test-race bench faults fuzz lint fmt

# Only packages with tests behind the tag are worth linking a second time.
EXTENDED = $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build extended' .)))
COMMUNITY = $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build community' .)))
ON_TIMESCALE = ./internal/store/... ./internal/pipeline/... ./internal/repair/...
# The packages that start goroutines or take locks. The tests of RACED_WORKERS, in e2e, start the worker itself.
CONCURRENT = $(sort $(dir $(shell grep -rlE --include='*.go' --exclude='*_test.go' '/sync/|"sync|go func' .)))
RACED_WORKERS = AMixOfMessages|ManyWriters|ManyStreamsAre|SchedulesTurnTrouble|ApplyReaches|SIGTERM|RepairFrom

BENCH = Drain
BENCH_PACKAGE = ./internal/test/bench
FUZZTIME = 10s

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-15s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build ./reckon
	go build -o reckon .

release: ## Build the archives for Linux and macOS into dist; takes VERSION=v1.2.0
	deploy/release.sh '$(VERSION)' dist

demo: ## Run everything, with a simulated plant
	go run . dev --demo

test: ## Run the tests, which set up their own three servers
	go test ./...

test-extended: ## Run the tests that need more than those; see docs/contributing.md
	go test -tags extended -run '^TestExtended' $(EXTENDED)

test-timescale: ## Run the storage tests again, on TimescaleDB
	RECKON_TEST_TIMESCALE=1 go test -tags extended -skip '^TestExtended' $(ON_TIMESCALE)

test-compression: ## Test compression on TimescaleDB's community edition; takes TIMESCALE=folder and FLAGS
	$(if $(TIMESCALE),,$(error Set TIMESCALE to the folder that holds that PostgreSQL's postgres and pg_config))
	RECKON_TEST_TIMESCALE=1 RECKON_TEST_TIMESCALE_BIN='$(abspath $(TIMESCALE))' \
		go test -tags extended,community -run '^TestCommunity' $(COMMUNITY) $(FLAGS)

test-upgrade: ## Upgrade a dev folder, and workers under way, from an earlier release's binary; takes RELEASE=path
	$(if $(RELEASE),,$(error Set RELEASE to the binary of an earlier release))
	go test -tags upgrade ./internal/cli ./internal/test/faults -run '^TestUpgrade|NothingIsLost' \
		-release '$(abspath $(RELEASE))'

# GOFLAGS also reaches the build of the binary that the tests start. Without GORACE, each exit would take a second.
test-race: ## Run the tests of concurrent code with the race detector, which needs a C compiler
	export GOFLAGS="$$(go env GOFLAGS) -race" GORACE=atexit_sleep_ms=0; \
		go test $(CONCURRENT) && go test ./internal/test/e2e -run '$(RACED_WORKERS)'

bench: ## Run a benchmark; takes BENCH=Drain, TELEGRAF=path, AGAINST=path and FLAGS
	go test $(BENCH_PACKAGE) -run '^$$' -bench '$(BENCH)' -timeout 2h \
		$(if $(TELEGRAF),-telegraf '$(abspath $(TELEGRAF))') $(if $(AGAINST),-against '$(abspath $(AGAINST))') $(FLAGS)

faults: ## Break the servers and workers while ten million messages flow; takes FLAGS
	go test ./internal/test/faults -run NothingIsLost -timeout 1h -parallel 3 -v -artifacts \
		-seeds 3 -faults 170 -messages 3400000 -pause 5s $(FLAGS)

fuzz: ## Run every fuzz target in turn; takes FUZZTIME=10s and FUZZ=prefix
	@grep -r --include='*_test.go' -o '^func Fuzz$(FUZZ)[A-Za-z0-9_]*' . | while IFS=': ' read -r file _ target; do \
		echo "$$target in $${file%/*}"; \
		go test "$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit; \
	done

lint: ## Run go vet and golangci-lint 2
	go vet ./...
	golangci-lint run ./...

fmt: ## Format the code
	gofmt -w .
