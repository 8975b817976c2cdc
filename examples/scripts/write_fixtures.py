"""Writes test/fixtures/recipes.json: seeded inputs, and what pandas, SciPy, NumPy, statsmodels, scikit-learn or PyTorch makes of them.

Where a library has no such function, the value comes from a plain loop and not from the recipe's formula.
"""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from scipy import special, stats
from sklearn.metrics import average_precision_score, precision_recall_curve
from statsmodels.stats.multitest import multipletests

FIXTURES = Path(__file__).parent.parent / "test/fixtures"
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
    tests = np.array([1e-300, 1e-300, 3e-200, 1e-45, 0.004, 0.0041, 1, *random.random(14).round(3)])
    p = np.stack([np.sort(tests), np.roll(tests, 9), np.where(tests > 0.7, np.nan, tests)[::-1]])
    holm, bh = p.copy(), p.copy()
    for row, present in enumerate(~np.isnan(p)):
        holm[row, present] = multipletests(p[row, present], method="holm")[1]
        bh[row, present] = stats.false_discovery_control(p[row, present])
    return {"p": p}, {"holm": holm, "bh": bh}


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


def random_walks(days: int, count: int) -> np.ndarray:
    return (100 * np.exp(np.cumsum(random.normal(0.001, 0.02, (days, count)), 0))).round(2)


def tear_sheet() -> tuple[dict, dict]:
    """Its input is prices.csv."""
    table = pd.DataFrame(random_walks(48, 4), pd.bdate_range("2024-01-02", periods=48), ["A", "B", "C", "Index"])
    table = table.mask(random.random(table.shape) < [0.1, 0.25, 0.05, 0.05])
    table.iloc[:7, 1] = np.nan  # It is listed late.
    table.iloc[20:29, 2] = np.nan  # It is suspended for most of a window.
    table.to_csv(FIXTURES / "prices.csv", index_label="Date")

    table = pd.read_csv(FIXTURES / "prices.csv", index_col="Date", float_precision="round_trip")
    every_return = table.apply(lambda prices: prices.dropna().pct_change()).reindex(table.index)
    market, returns, held = every_return["Index"], every_return.iloc[:, :3], table.iloc[:, :3].ffill()
    drawdown = held / held.cummax() - 1

    def beta(asset: pd.Series) -> pd.Series:
        windows = (pair.dropna() for pair in pd.concat([market, asset], axis=1).rolling(10))
        return pd.Series([stats.linregress(*pair.T.values).slope if len(pair) >= 5 else np.nan for pair in windows])

    expected = {
        "returns": returns,
        "cagr": (held.iloc[-1] / held.bfill().iloc[0]) ** (252 / (held.count() - 1)) - 1,
        "volatility": returns.std() * 252**0.5,
        "sharpe": returns.mean() / returns.std() * 252**0.5,
        "sortino": returns.mean() / (returns.clip(upper=0) ** 2).mean() ** 0.5 * 252**0.5,
        "beta": returns.apply(beta),
        "deepestDrawdown": drawdown.min(),
        "longestDrawdown": (drawdown < 0).apply(lambda under: under.groupby((~under).cumsum()).sum().max()).astype("int32"),
    }
    return {}, {name: x.to_numpy() for name, x in expected.items()}


def drawdown_from_returns() -> tuple[dict, dict]:
    returns = random.normal(0.01, 0.05, (20, 3)).round(4)
    returns[0] = -0.1, 0.1, np.nan
    returns[5:8, 1] = np.nan
    wealth = (pd.DataFrame([[0, 0, 0], *returns]) + 1).cumprod()
    return {"returns": returns}, {"drawdown": (wealth / wealth.cummax() - 1).to_numpy()[1:]}


def bollinger() -> tuple[dict, dict]:
    prices = pd.DataFrame(random_walks(90, 3))
    prices.iloc[30:60, 1] = prices.iloc[30, 1]  # It is flat for longer than a window.
    prices.iloc[41, 2] = np.nan
    z = (prices - prices.rolling(20).mean()) / prices.rolling(20).std()
    profit = ((z < -2).astype(int) - (z > 2)).shift() * (prices / prices.shift() - 1)
    return {"prices": prices.to_numpy()}, {"sharpe": (profit.mean() / profit.std()).to_numpy()}


def indicators() -> tuple[dict, dict]:
    prices = pd.DataFrame(random_walks(40, 2))
    prices.iloc[[22, 23], 1] = np.nan
    gain, loss = (x.clip(lower=0).ewm(alpha=1 / 14, adjust=False, min_periods=14).mean() for x in (prices.diff(), -prices.diff()))
    line = prices.ewm(span=12, adjust=False).mean() - prices.ewm(span=26, adjust=False).mean()
    signal = line.ewm(span=9, adjust=False).mean()
    expected = {"rsi": 100 - 100 / (1 + gain / loss), "line": line, "signal": signal, "histogram": line - signal}
    return {"prices": prices.to_numpy()}, {name: x.to_numpy() for name, x in expected.items()}


def discounted_returns() -> tuple[dict, dict]:
    rewards, done = random.integers(1, 9, (3, 25)).astype(np.float64), random.random((3, 25)) < 0.2

    def from_step(row: int, step: int) -> float:
        end = next((at for at in range(step, 25) if done[row, at]), 24)
        return float(sum(Fraction(99, 100) ** (at - step) * int(rewards[row, at]) for at in range(step, end + 1)))

    returns = np.array([[from_step(row, step) for step in range(25)] for row in range(3)])
    return {"rewards": rewards, "done": done}, {"returns": returns}


def monte_carlo() -> tuple[dict, dict]:
    """The exact price over 12 steps. Spitzer's identity gives the expected highest price from the prices of calls."""
    spot, rate, volatility, years = 100, 0.05, 0.3, 2
    times = np.arange(1, 13) * years / 12
    mean, spread = (rate - volatility**2 / 2) * times, volatility * np.sqrt(times)
    floored = stats.norm.cdf(-mean / spread) + np.exp(rate * times) * stats.norm.cdf(mean / spread + spread)
    highest = [1.0]
    for steps in range(1, 13):
        highest.append(np.dot(floored[:steps], highest[::-1]) / steps)
    return {}, {"price": np.float32(spot * (np.exp(-rate * years) * highest[-1] - 1))}


def scored_precision() -> tuple[dict, dict]:
    scores = random.random(60).round(1)
    correct = random.random(60) < 0.2 + 0.5 * scores
    precision, recall, _ = precision_recall_curve(correct, scores)
    interpolated = -np.diff(recall) @ np.maximum.accumulate(precision)[:-1] * correct.sum() / 40
    expected = {"score": np.float64(average_precision_score(correct, scores)), "interpolated": interpolated}
    return {"correct": correct, "scores": scores}, expected


def tail_risk() -> tuple[dict, dict]:
    returns = pd.DataFrame(random.standard_t(3, (81, 3)).round(2) / 100).mask(random.random((81, 3)) < [0, 0.1, 0.4])
    cutoff = returns.quantile(0.05)
    expected = {"valueAtRisk": -cutoff, "expectedShortfall": -returns[returns <= cutoff].mean()}
    return {"returns": returns.to_numpy()}, {name: x.to_numpy() for name, x in expected.items()}


def long_table() -> tuple[dict, dict]:
    """Five tickers over twelve days, with rows missing, gaps, and ties."""
    table = pd.DataFrame(random_walks(12, 5).round()).stack().rename_axis(["day", "ticker"]).reset_index(name="close")
    table = table.sample(frac=0.85, random_state=1).sort_values("day", kind="stable")
    table["close"] = table.close.mask(random.random(len(table)) < 0.1)
    drawdown = table.close / table.groupby("ticker").close.cummax() - 1
    expected = {"drawdown": drawdown, "deepest": drawdown.groupby(table.ticker).min(), "rank": table.groupby("day").close.rank()}
    inputs = {"close": table.close.to_numpy(), "day": np.int32(table.day), "ticker": np.int32(table.ticker)}
    return inputs, {name: x.to_numpy() for name, x in expected.items()}


def covariance_matrix() -> tuple[dict, dict]:
    x = random_walks(30, 4)
    gappy = np.where(random.random(x.shape) < 0.2, np.nan, x)
    gappy[:15, 2] = gappy[15:, 3] = np.nan  # They never trade on the same day.
    return {"x": x, "gappy": gappy}, {"whole": np.cov(x.T), "pairwise": pd.DataFrame(gappy).cov().to_numpy()}


def sampling() -> tuple[dict, dict]:
    logits, draws = random.normal(0, 2, (3, 50)).round(3), random.random((3, 20)).round(3)
    logits[2, 7] = 30  # It leaves one token.

    def sample(row: np.ndarray, uniform: np.ndarray) -> np.ndarray:
        likeliest = np.argsort(-row)[:8]
        chances = special.softmax(row[likeliest] / 0.7)
        count = next(n for n in range(1, 9) if chances[:n].sum() >= 0.9)
        nucleus = stats.rv_discrete(values=(range(count), chances[:count] / chances[:count].sum()))
        return likeliest[nucleus.ppf(uniform).astype(int)]

    return {"logits": logits, "draws": draws}, {"tokens": np.int32([*map(sample, logits, draws)])}


def spell(x: np.ndarray | torch.Tensor) -> dict:
    """The elements are text, since JSON has no NaN or Infinity."""
    elements = " ".join(json.dumps(float(value)).removesuffix(".0") for value in x.reshape(-1).tolist())
    return {"dtype": str(x.dtype).removeprefix("torch."), "shape": list(x.shape), "elements": elements}


fixtures = {}
for recipe in (
    *(drawdown, divergence, p_values, average_precision, last_marked, lookback, poisson, mlstm),
    *(tear_sheet, drawdown_from_returns, bollinger, indicators, discounted_returns, monte_carlo),
    *(scored_precision, tail_risk, long_table, covariance_matrix, sampling),
):
    inputs, expected = ({name: spell(x) for name, x in part.items()} for part in recipe())
    fixtures[recipe.__name__.replace("_", "-")] = {"inputs": inputs, "expected": expected}
(FIXTURES / "recipes.json").write_text(json.dumps(fixtures, indent=1) + "\n")
