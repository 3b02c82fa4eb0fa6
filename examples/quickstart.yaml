# Fit COIN and the dual-rate model to four people's reaches, and compare them.
#
# Data: Heald, Lengyel & Wolpert (2021), CC0, doi:10.5061/dryad.m63xsj42r.
# This copy is model-transcribed; for research, use that deposit.
# heald2021-recovery.txt says more.
name: quickstart
data:
  file: heald2021-recovery.csv
  participants: [S1, S2, E1, E2]   # the first two of each group; remove this line for all 16
models: [coin, dual-rate]

# These three lines make it quick. For numbers to publish, keep only "fit: {}".
fit: {effort: 0.2}
runs: 250
refine: {se: 1, max_runs: 2100}
