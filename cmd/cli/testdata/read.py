"""Prints each table's rows and the sum of a column, as pandas reads them."""
import glob
import sys

import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq

folder = sys.argv[1]
points = pd.read_parquet(f"{folder}/points.parquet")
for table, column in [("trials", "mean"), ("runs", "value"), ("scores.parquet", "loglik")]:
    rows = pd.read_parquet(f"{folder}/{table}").merge(points, on="point_id", validate="many_to_one")
    chosen = pd.read_parquet(f"{folder}/{table}", filters=[("participant", "==", "E1")])
    print(len(rows), len(chosen), f"{rows[column].sum():.3f}")

# Readers skip row groups by these statistics, so a wrong one would hide rows.
for path in glob.glob(f"{folder}/**/*.parquet", recursive=True):
    file = pq.ParquetFile(path)
    for group in range(file.num_row_groups):
        for k, values in enumerate(file.read_row_group(group).columns):
            stated, ends = file.metadata.row_group(group).column(k).statistics, pc.min_max(values).as_py()
            assert stated.null_count == values.null_count, (path, k, stated)
            if stated.has_min_max and ends["min"] is not None:
                assert stated.min <= ends["min"] and ends["max"] <= stated.max, (path, k, stated, ends)
