# What make bench compares with. Without them, the baseline is the portable path.
YARDSTICK ?= ../shared/yardstick
PUBLISHED ?= ../shared/data/heald2021-parameters.csv

.PHONY: build quickstart test lint bench generate

build:
	go build -o bin/ ./cmd/coinsweep

quickstart: build
	bin/coinsweep run examples/quickstart.yaml --out quickstart-results

test:
	go test -timeout 20m ./...

lint:
	go vet ./...
	golangci-lint run

bench:
	go run ./cmd/bench -yardstick "$(YARDSTICK)" -published "$(PUBLISHED)"

generate:
	go generate ./...
