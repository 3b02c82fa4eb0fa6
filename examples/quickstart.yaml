# COIN and the dual-rate model, scored on 16 people's reaches.
#
# Data: Heald, Lengyel & Wolpert (2021), CC0, doi:10.5061/dryad.m63xsj42r.
# This copy is model-transcribed; for research, use that deposit.
# heald2021-recovery.txt says more.
name: quickstart
seed: 1
runs: 48                 # per point and participant; use thousands for numbers to publish
data:
  file: heald2021-recovery.csv
models:
  - model: coin
    params:
      sigma_process_noise: [0.03, 0.06, 0.12]                     # a list is an axis
      prior_mean_retention: [0.85, 0.95]
      alpha_context: {from: 10, to: 1000, steps: 3, scale: log}   # so is a range
      prior_precision_drift: 25000                                # a value is fixed
      sigma_motor_noise: 0.1
  - model: dual-rate
    design: sobol
    points: 64
    params:
      fast_retention: {from: 0.4, to: 0.95}
      fast_learning_rate: {from: 0.1, to: 0.5}
      slow_retention: {from: 0.98, to: 1}
      slow_learning_rate: {from: 0.005, to: 0.08, scale: log}
      sigma_motor_noise: 0.1
