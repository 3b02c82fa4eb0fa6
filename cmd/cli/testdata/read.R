# Prints each table's rows and the sum of a column, as R reads them.
suppressMessages({
  library(arrow)
  library(dplyr)
})
folder <- commandArgs(trailingOnly = TRUE)[1]
points <- collect(open_dataset(file.path(folder, "points.parquet")))
columns <- c(trials = "mean", runs = "value", scores.parquet = "loglik")
for (table in names(columns)) {
  dataset <- open_dataset(file.path(folder, table))
  rows <- inner_join(collect(dataset), points, by = "point_id")
  chosen <- collect(filter(dataset, participant == "E1"))
  cat(sprintf("%d %d %.3f\n", nrow(rows), nrow(chosen), sum(rows[[columns[table]]])))
}
