# What make bench compares with. Without them, the baseline is the portable path.
YARDSTICK ?= ../shared/yardstick
PUBLISHED ?= ../shared/data/heald2021-parameters.csv

# The program's version comes from its commit. This asks for the commit wherever git can tell it, whatever GOFLAGS says.
STAMP := $(shell git rev-parse HEAD >/dev/null 2>&1 && echo -buildvcs=auto)

.PHONY: build install quickstart image batch dist test race fuzz lint bench bench-all bench-scale acceptance generate

build:
	go build $(STAMP) -o bin/ ./cmd/coinsweep

install:
	go install $(STAMP) ./cmd/coinsweep

quickstart: build
	bin/coinsweep run examples/quickstart.yaml --out quickstart-results

# The image's last stage, around a program that is built here, so that nothing is pulled.
image:
	CGO_ENABLED=0 GOOS=linux go build $(STAMP) -ldflags='-s -w' -o bin/image/ ./cmd/coinsweep
	sed -n '/^FROM scratch/,$$p' deploy/Dockerfile | sed 's|--from=build /||' > bin/image/Dockerfile
	docker build -t coinsweep bin/image

WORKERS ?= 1
batch: image
	COINSWEEP_USER=$$(id -u):$$(id -g) docker compose up --exit-code-from coordinator --scale worker=$(WORKERS)

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist:
	GOFLAGS="$$(go env GOFLAGS) $(STAMP)" deploy/dist.sh $(PLATFORMS)

test:
	go test -timeout 20m -parallel 4 ./...

# This needs a C compiler. RACE_TESTS narrows it, as -run does.
RACE_TESTS ?= .
race:
	CGO_ENABLED=1 GORACE=halt_on_error=1 go test -race -short -timeout 1h -parallel 4 -run '$(RACE_TESTS)' ./cmd/... ./coordinator/... ./jobs/... ./results/... ./worker/...

FUZZ_TIME ?= 1m
fuzz:
	for package in jobs/spec jobs/data worker coordinator; do go test ./$$package -run none -fuzz . -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x || exit; done

lint:
	go vet ./...
	golangci-lint run

bench:
	go run ./cmd/bench -yardstick "$(YARDSTICK)" -published "$(PUBLISHED)"

bench-all:
	go run ./cmd/bench -scale models,commands

bench-scale:
	go run ./cmd/bench -scale grids,remote,workers,jobs

# The tests that take too long for every change.
acceptance:
	COINSWEEP_TEST_ACCEPTANCE=1 go test -timeout 2h -v -run Acceptance ./...

generate:
	go generate ./...
