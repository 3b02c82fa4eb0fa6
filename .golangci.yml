version: "2"

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, revive, unparam, usetesting]
  exclusions:
    presets: [common-false-positives]
  settings:
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [vectorize, vectorizer]
    depguard:
      rules:
        nats:
          files: ["!**/jobs/queue/*.go", "!$test"]
          deny: [{pkg: github.com/nats-io, desc: only jobs/queue uses NATS}]
        arrow:
          files: ["!**/results/*.go", "!**/jobs/sheet/*.go", "!$test"]
          deny: [{pkg: github.com/apache/arrow, desc: only results and jobs/sheet use Arrow}]
        nomad:
          files: ["!**/deploy/*.go"]
          deny: [{pkg: github.com/hashicorp/nomad, desc: only deploy uses Nomad}]
        plots:
          files: ["!**/results/figure/*.go"]
          deny: [{pkg: gonum.org/v1/plot, desc: only results/figure draws}]
        reducer:
          files: ["**/coordinator/reducer/*.go"]
          deny: [{pkg: coinsweep/jobs/queue, desc: the reducer is handed a function that evaluates}]
        # The layers, from the bottom up.
        model:
          files: ["**/model/**"]
          list-mode: lax
          allow: [coinsweep/model]
          deny:
            - {pkg: coinsweep/, desc: models know nothing of the runner}
        pure:
          files: ["**/model/**", "!$test", "!**/model/vec/vectorize/**", "!**/model/modeltest/*.go"]
          deny:
            - {pkg: os, desc: models do no I/O}
            - {pkg: net, desc: models do no I/O}
        results:
          files: ["**/results/**"]
          list-mode: lax
          allow: [coinsweep/model, coinsweep/results]
          deny: [{pkg: coinsweep/, desc: results stands only on model}]
        jobs:
          files: ["**/jobs/**", "!$test"]
          list-mode: lax
          allow: [coinsweep/model, coinsweep/results, coinsweep/jobs]
          deny: [{pkg: coinsweep/, desc: jobs stands only on results and model}]
        worker:
          files: ["**/worker/**"]
          deny:
            - {pkg: coinsweep/coordinator, desc: a worker meets the coordinator only through the queue}
            - {pkg: coinsweep/cmd, desc: nothing imports the command line}
        coordinator:
          files: ["**/coordinator/**"]
          deny:
            - {pkg: coinsweep/worker$, desc: the coordinator meets a worker only through the queue}
            - {pkg: coinsweep/cmd, desc: nothing imports the command line}
        contract:
          files: ["!**/model/**", "!**/cmd/coinsweep/*.go", "!**/cmd/bench/*.go", "!$test"]
          list-mode: lax
          allow: [coinsweep/model/fmath, coinsweep/model/random, coinsweep/model/likelihood, coinsweep/model/robust, coinsweep/model/search]
          deny: [{pkg: coinsweep/model/, desc: the runner names no model}]

formatters:
  enable: [gofmt]
