"""Writes the tables of the files suite, and reads them with a peer.

files.py write PATH KIND ROWS CODEC
files.py pandas|polars PATH TURNS
"""

import json
import sys
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl


def draw(kind: str, rows: int) -> pd.DataFrame:
    random = np.random.default_rng()
    prices = lambda: random.uniform(1, 1000, rows).round(2)
    row = np.arange(rows)
    if kind == "short":
        return pd.DataFrame({f"c{column}": prices() for column in range(10)})
    if kind == "long":
        return pd.DataFrame({f"c{column}": random.standard_normal(rows) for column in range(10)})
    if kind == "ticks":
        times = np.datetime64("2024-01-02T09:30", "ms") + np.cumsum(random.integers(1, 200, rows))
        return pd.DataFrame({"Time": times, "Price": prices(), "Size": random.integers(1, 5000, rows)})
    return pd.DataFrame({
        "Date": np.datetime64("2000-01-03", "ms") + np.timedelta64(1, "D") * (row // 500),
        "Ticker": np.array([f"T{each:03}" for each in range(500)])[row % 500],
        **{name: prices() for name in ["Open", "High", "Low", "Close"]},
        "Volume": random.integers(1, 10**7, rows),
    })


def write(frame: pd.DataFrame, path: Path, codec: str | None) -> None:
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
    elif path.suffix == ".parquet":
        frame.to_parquet(path, compression=codec)
    else:
        frame.to_feather(path, compression=codec or "uncompressed")


READERS = {
    "pandas": {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".arrow": pd.read_feather},
    "polars": {".csv": pl.read_csv, ".parquet": pl.read_parquet, ".arrow": lambda path: pl.read_ipc(path.read_bytes())},
}


def measure(peer: str, path: Path, turns: int) -> dict:
    read = READERS[peer][path.suffix]
    frame = read(path)
    columns = [frame[name].to_numpy() for name in frame.columns]
    sums = [float(column.sum()) for column in columns if column.dtype.kind in "if"]
    del frame, columns
    samples = [1000 * timeit.timeit(lambda: read(path), number=1) for _ in range(turns)]
    return {"sums": sums, "samples": samples, "version": (pd if peer == "pandas" else pl).__version__}


if sys.argv[1] == "write":
    path, kind, rows, codec = sys.argv[2:]
    write(draw(kind, int(rows)), Path(path), codec or None)
else:
    print(json.dumps(measure(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))))
