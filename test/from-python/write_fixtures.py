"""Writes fixtures/results.json: seeded inputs, and the value of each Python expression in docs/from-python.md."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import torch

HERE = Path(__file__).parent
random = np.random.default_rng(7)

prices = (100 + random.normal(0, 4, (18, 3))).round(1)
prices[[3, 11, 7, 4], [0, 0, 1, 2]] = np.nan
inputs = {
    "df": prices,
    "s": prices[:, 0],
    "t": prices[:, 1],
    "g": random.integers(0, 3, 18),
    "a": random.uniform(0.1, 3, (4, 5)).round(2),
    "b": random.uniform(0.1, 3, (4, 5)).round(2),
    "v": random.uniform(0.1, 3, 7).round(2),
    "i": random.integers(0, 4, 6),
    "k": random.integers(0, 5, (4, 5)),
}
CONVERTERS = {
    "pandas": lambda array: pd.Series(array) if array.ndim == 1 else pd.DataFrame(array),
    "NumPy": np.asarray,
    "PyTorch": torch.tensor,
}


def encode(value) -> dict:
    array = np.asarray(value)
    data = " ".join(repr(float(each)).replace("nan", "NaN") for each in array.ravel())
    return {"shape": array.shape, "data": data}


results = {}
for section in (HERE / "../../docs/from-python.md").read_text().split("\n## ")[1:]:
    convert = CONVERTERS[section.split("\n")[0]]
    scope = {"np": np, "torch": torch, "F": torch.nn.functional}
    scope |= {name: convert(array) for name, array in inputs.items()}
    for python in re.findall(r"^\| `(.+?)` \|", section, re.M):
        results[python] = encode(eval(python, scope))

fixture = {"inputs": {name: encode(array) for name, array in inputs.items()}, "results": results}
(HERE / "fixtures/results.json").write_text(json.dumps(fixture, indent=1) + "\n")
