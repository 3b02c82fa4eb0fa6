# Fit COIN and its rivals to 16 people's reaches, and compare them.
#
# COIN takes about 40 seconds of one core for each person. For a first look,
# add participants: [S1, E1] under data.
#
# Data: Heald, Lengyel & Wolpert (2021), CC0, doi:10.5061/dryad.m63xsj42r.
# This copy is model-transcribed; for research, use that deposit.
# heald2021-recovery.txt says more.
name: fit-recovery
data:
  file: heald2021-recovery.csv
models:                  # without cues, context-dual-rate is the same as dual-rate
  - model: coin
  - model: single-rate
  - model: dual-rate
  - model: multi-timescale
  - model: memory-of-errors
fit: {}
record: [motor_output, weighted_state, weighted_predicted_probability, weighted_responsibility]
