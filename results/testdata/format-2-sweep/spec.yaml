runs: 4
data: data.csv
models:
  - {model: single-rate, params: {retention: [0.8, 0.9]}}
  - {model: coin, params: {particles: 4, dynamics: [learned, fixed], sigma_motor_noise: [0.05, 0.1]}}
