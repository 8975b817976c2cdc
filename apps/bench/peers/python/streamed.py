"""Polars' streaming engine on files of prices: `streamed.py convert|run FILE...`. A run prints what streamed.ts does."""

import json
import re
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

action, *files = sys.argv[1:]
# Polars cannot scan .npy, so it gets the same numbers in the format that it reads fastest.
copies = [f"{file}.arrow" for file in files]

if action == "convert":
    for file, copy in zip(files, copies):
        pl.DataFrame({"price": np.load(file)}).write_ipc(copy, compression="uncompressed")
else:
    began = time.perf_counter()
    price = pl.col("price")
    query = pl.scan_ipc(copies).select((price / price.cum_max() - 1).min())
    drawdown = query.collect(engine="streaming").item()
    milliseconds = 1000 * (time.perf_counter() - began)
    report = {
        "drawdown": drawdown,
        "milliseconds": milliseconds,
        "peakBytes": 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]),
        "description": f"Polars {pl.__version__}, streaming engine, {pl.thread_pool_size()} threads, from uncompressed Arrow",
    }
    print(json.dumps(report))
