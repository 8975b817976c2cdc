"""Writes test/fixtures/recipes.json: seeded inputs, and what SciPy, NumPy, statsmodels or PyTorch makes of them.

Where a library has no such function, the value comes from a plain loop and not from the recipe's formula.
"""

import json
from pathlib import Path

import numpy as np
import torch
from scipy import special, stats
from statsmodels.stats.multitest import multipletests

random = np.random.default_rng(2024)


def drawdown() -> tuple[dict, dict]:
    prices = (100 * np.exp(np.cumsum(random.normal(0, 0.03, (24, 9)), 0))).round(2)
    prices[:, 0].sort()  # It never falls.
    found = []
    for series in prices.T:
        falls = ((series[end] / series[start] - 1, end, -start) for end in range(24) for start in range(end + 1))
        found.append(min(falls))
    depth, trough, peak = zip(*found)
    return {"prices": prices}, {"depth": np.array(depth), "peak": -np.int32(peak), "trough": np.int32(trough)}


def divergence() -> tuple[dict, dict]:
    p, q = random.random((2, 4, 19))
    p[1:, ::3] = 0
    q[2, ::3] = 0  # Only where p is 0 too.
    q[3, 1] = 0  # The divergence is infinite.
    p, q = ((x / x.sum(1, keepdims=True)).astype(np.float32) for x in (p, q))
    return {"p": p, "q": q}, {"entropy": special.entr(p).sum(1), "kl": special.rel_entr(p, q).sum(1)}


def p_values() -> tuple[dict, dict]:
    p = np.sort([1e-300, 1e-300, 3e-200, 1e-45, 0.004, 0.0041, 1, *random.random(14).round(3)])
    return {"p": p}, {"holm": multipletests(p, method="holm")[1], "bh": stats.false_discovery_control(p)}


def average_precision() -> tuple[dict, dict]:
    correct = random.random(41) < np.linspace(0.9, 0.2, 41)
    precision = [correct[: rank + 1].mean() for rank in range(41)]
    area = sum(max(precision[rank:]) / 30 for rank in np.flatnonzero(correct))
    return {"correct": correct}, {"precision": np.float32(area)}


def last_marked() -> tuple[dict, dict]:
    x = np.where(random.random((3, 21)) < 0.5, np.nan, random.integers(-99, 99, (3, 21))).astype(np.float32)
    x[0, :2] = np.nan
    filled = x.copy()
    for column in range(1, 21):
        filled[:, column] = np.where(np.isnan(x[:, column]), filled[:, column - 1], x[:, column])
    lengths = [[5, 1, 12, 3], [21], [1, 1, 19]]
    positions = np.int32([np.concatenate([np.arange(n) for n in row]) for row in lengths])
    return {"x": x, "starts": positions == 0}, {"filled": filled, "positions": positions}


def lookback() -> tuple[dict, dict]:
    draws = random.normal(size=(16, 12)).round(3)
    spot, rate, volatility, years = 100, 0.05, 0.3, 2
    dt = years / 12
    growth = np.exp((rate - volatility**2 / 2) * dt + volatility * np.sqrt(dt) * draws)
    paths = np.cumprod(np.column_stack([np.full(16, spot), growth]), 1)
    return {"draws": draws}, {"price": np.exp(-rate * years) * np.mean(paths.max(1) - paths[:, -1])}


def poisson() -> tuple[dict, dict]:
    rates = (random.random((3, 11)) * [[3], [20], [5000]]).round(2)
    rates[0, 0] = 0
    counts = random.poisson(rates).astype(np.float64)
    x = np.array([0, 1e-300, 1e-5, 0.5, 1.5, 3, 7.999, 8, 8.001, 171.5, 1e9, 1e300])
    expected = {"logLikelihood": stats.poisson.logpmf(counts, rates).sum(1), "lgamma": special.gammaln(x)}
    return {"counts": counts, "rates": rates, "x": x}, expected


def mlstm() -> tuple[dict, dict]:
    i, f = torch.tensor(random.normal([[[0]], [[2]]], 2, (2, 2, 37))).bfloat16()
    total = f.sigmoid().log().cumsum(-1)
    return {"i": i, "f": f}, {"stabiliser": total + (i - total).cummax(-1).values}


def spell(x: np.ndarray | torch.Tensor) -> dict:
    """The elements are text, since JSON has no NaN or Infinity."""
    elements = " ".join(json.dumps(float(value)).removesuffix(".0") for value in x.reshape(-1).tolist())
    return {"dtype": str(x.dtype).removeprefix("torch."), "shape": list(x.shape), "elements": elements}


fixtures = {}
for recipe in drawdown, divergence, p_values, average_precision, last_marked, lookback, poisson, mlstm:
    inputs, expected = ({name: spell(x) for name, x in part.items()} for part in recipe())
    fixtures[recipe.__name__.replace("_", "-")] = {"inputs": inputs, "expected": expected}
(Path(__file__).parent.parent / "test/fixtures/recipes.json").write_text(json.dumps(fixtures, indent=1) + "\n")
