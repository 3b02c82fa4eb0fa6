# Spontaneous and evoked recovery in COIN and its rivals, without data.
name: recovery
runs: 200
task: [spontaneous-recovery, evoked-recovery]
models:
  - model: coin
    params:
      sigma_process_noise: [0.0089, 0.03]
  - model: single-rate
  - model: dual-rate
record: [motor_output, contexts]
