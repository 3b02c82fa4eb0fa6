runs: 4
data: data.csv
models:
  - {model: single-rate, params: {retention: [0.8, 0.9]}}
