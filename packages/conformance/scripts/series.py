"""Folds, windows and weights of one row, straight from their definitions, in 256-bit arithmetic.

pandas drifts and takes an infinity for a gap, so it cannot give every expected value. `check_against_libraries` holds
these definitions to it, and to PyTorch, where they are right.
"""

import itertools
import math
from dataclasses import dataclass
from typing import Callable

import mpmath as mp
import numpy as np
import pandas as pd
import torch

INF, NAN = math.inf, math.nan


@dataclass
class Row:
    operands: list
    starts: list
    is_float: bool = True
    by: dict | None = None

    def groups(self):
        positions = range(len(self.starts))
        return [[at for at in positions if self.by["ids"][at] == group] for group in range(self.by["count"])] if self.by else [positions]

    def segments(self, reverse=False):
        """Each segment's positions, in the order of the sweep."""
        cuts = lambda group: [0, *(index for index, at in enumerate(group) if self.starts[at] and index > 0), len(group)]
        return [group[start:end][:: -1 if reverse else 1] for group in self.groups() for start, end in itertools.pairwise(cuts(group))]

    def histories(self, reverse=False):
        """For each position, those that a scan has met when it gets there."""
        met = {segment[end]: segment[: end + 1] for segment in self.segments(reverse) for end in range(len(segment))}
        return [met[at] for at in sorted(met)]

    def present(self, positions):
        return [at for at in positions if not any(math.isnan(operand[at]) for operand in self.operands)]

    def fold(self, function, positions, **options):
        """`function` takes a dictionary from positions to values for each operand."""
        result = function(*({at: mp.mpf(operand[at]) for at in positions} for operand in self.operands), **options)
        return float(result) if isinstance(result, mp.mpf) else result


@dataclass
class Definition:
    apply: Callable
    arity: int = 1
    promotion: str = "float"
    reduces: bool = False


def divide(a, b):
    return a / b if b != 0 else a * mp.inf


def total(x):
    return mp.fsum(x.values())


def mean(x):
    return divide(total(x), len(x))


def scatter(x, y):
    if not x or not all(map(mp.isfinite, [*x.values(), *y.values()])):
        return mp.nan
    return (len(x) * mp.fsum(x[at] * y[at] for at in x) - total(x) * total(y)) / len(x)


def covariance(x, y, correction=1):
    return divide(scatter(x, y), max(len(x) - correction, 0))


def variance(x, correction=1):
    return covariance(x, x, correction)


def std(x, correction=1):
    return mp.sqrt(variance(x, correction))


def correlation(x, y, correction=1):
    return divide(scatter(x, y), mp.sqrt(scatter(x, x) * scatter(y, y)))


def logsumexp(x):
    return mp.log(mp.fsum(map(mp.exp, x.values())))


def extreme(sign, last=False):
    """The position of the largest or smallest value. NaN beats every number."""
    rank = lambda value: (1, 0) if mp.isnan(value) else (0, sign * value)
    return lambda x: max([*x][:: -1 if last else 1], key=lambda at: rank(x[at]), default=-1)


def value_at(locate):
    return lambda x: x.get(locate(x), NAN)


def recurrence(a, b):
    y = None
    for at in a:
        y = b[at] if y is None or a[at] == 0 else a[at] * y + b[at]
    return NAN if y is None else y


def latest(x):
    return next((value for value in reversed(x.values()) if not mp.isnan(value)), NAN)


def above(x, level):
    return [x[at] for at in x if x[at] > level[at]] or [NAN]


amax, amin = value_at(extreme(1)), value_at(extreme(-1))

# The last two, and latestAbove below, are those of src/user-folds.ts.
REDUCERS = {
    "sum": (total, 1, "total"),
    "prod": (lambda x: mp.fprod(x.values()), 1, "total"),
    "mean": (mean, 1, "float"),
    "logsumexp": (logsumexp, 1, "float"),
    "amax": (amax, 1, "common"),
    "amin": (amin, 1, "common"),
    "argmax": (extreme(1), 1, "common"),
    "argmin": (extreme(-1), 1, "common"),
    "any": (lambda x: any(value != 0 for value in x.values()), 1, "bool"),
    "all": (lambda x: all(value != 0 for value in x.values()), 1, "bool"),
    "variance": (variance, 1, "float"),
    "std": (std, 1, "float"),
    "covariance": (covariance, 2, "float"),
    "correlation": (correlation, 2, "float"),
    "reach": (lambda high, low: amax(high) - amin(low), 2, "float"),
    "firstAbove": (lambda x, level: above(x, level)[0], 2, "float"),
}


def reduction(function):
    def apply(row, skipNaN=False, **options):
        results = [row.fold(function, row.present(group) if skipNaN else group, **options) for group in row.groups()]
        return results if row.by else results[0]

    return apply


def scan(function, gaps_show=True):
    def apply(row, reverse=False, skipNaN=False):
        results = [row.fold(function, row.present(met) if skipNaN else met) for met in row.histories(reverse)]
        return [NAN if skipNaN and gaps_show and not row.present([at]) else result for at, result in enumerate(results)]

    return apply


def running_extreme(sign):
    locate = extreme(sign, last=True)
    return lambda row, **options: (scan(value_at(locate))(row, **options), scan(locate, gaps_show=False)(row, **options))


def rolling(function):
    def apply(row, window, minCount=None, **options):
        # As in pandas, a window with no degree of freedom has no moments.
        freedom = options.get("correction", 1) + 1 if function in (variance, std, covariance, correlation) else 0
        least = max(window if minCount is None else minCount, freedom)
        windows = [row.present(met[-window:]) for met in row.histories()]
        return [row.fold(function, kept, **options) if len(kept) >= least else NAN for kept in windows]

    return apply


def ewm_weights(positions, alpha, adjust, ignoreNaN):
    """As in pandas' manual. Without `adjust`, the weights are scaled to a sum of 1 at each value."""
    weights = {}
    for at in positions:
        decay = (1 - alpha) ** (1 if ignoreNaN or not weights else at - max(weights))
        weights = {**{old: weight * decay for old, weight in weights.items()}, at: alpha if weights and not adjust else mp.mpf(1)}
        if not adjust:
            weights = {old: weight / total(weights) for old, weight in weights.items()}
    return {at: weight for at, weight in weights.items() if weight > 0}


def weighted_mean(x, weights):
    return divide(mp.fsum(weights[at] * x[at] for at in weights), total(weights))


def weighted_variance(x, weights):
    pairs = list(itertools.combinations(weights, 2))
    squares = mp.fsum(weights[a] * weights[b] * (x[a] - x[b]) ** 2 for a, b in pairs)
    is_finite = all(mp.isfinite(x[at]) for at in weights)
    return divide(squares, 2 * mp.fsum(weights[a] * weights[b] for a, b in pairs)) if is_finite else mp.nan


def ewm(statistic):
    def apply(row, alpha=None, span=None, halflife=None, adjust=True, ignoreNaN=False, minCount=0):
        rate = mp.mpf(alpha) if alpha else mp.mpf(2) / (span + 1) if span else 1 - mp.mpf(2) ** (-1 / mp.mpf(halflife))
        weighed = lambda x: statistic(x, ewm_weights(x, rate, adjust, ignoreNaN)) if len(x) >= max(minCount, 1) else NAN
        # A value ages by the steps of its own group.
        by_step = lambda met: lambda x: weighed({met.index(at): value for at, value in x.items()})
        return [row.fold(by_step(met), row.present(met)) for met in row.histories()]

    return apply


def shift(row, n, fill=None):
    fill = (NAN if row.is_float else 0) if fill is None else fill
    moved = {at: row.operands[0][part[index - n]] for part in row.segments() for index, at in enumerate(part) if 0 <= index - n < len(part)}
    return [moved.get(at, fill) for at in range(len(row.starts))]


ROLLING_NAMES = {"amax": "rollingMax", "amin": "rollingMin"}

DEFINITIONS = {
    **{name: Definition(reduction(function), arity, promotion, True) for name, (function, arity, promotion) in REDUCERS.items()},
    **{
        ROLLING_NAMES.get(name, f"rolling{name[0].upper()}{name[1:]}"): Definition(rolling(function), arity)
        for name, (function, arity, _) in REDUCERS.items()
    },
    "cumsum": Definition(scan(total), promotion="total"),
    "cumprod": Definition(scan(REDUCERS["prod"][0]), promotion="total"),
    "logcumsumexp": Definition(scan(logsumexp)),
    "cummax": Definition(running_extreme(1), promotion="common"),
    "cummin": Definition(running_extreme(-1), promotion="common"),
    "forwardFill": Definition(scan(latest), promotion="common"),
    "linearRecurrence": Definition(scan(recurrence), 2),
    "latestAbove": Definition(scan(lambda x, level: above(x, level)[-1]), 2),
    "ewmMean": Definition(ewm(weighted_mean)),
    "ewmVariance": Definition(ewm(weighted_variance)),
    "ewmStd": Definition(ewm(lambda x, weights: mp.sqrt(weighted_variance(x, weights)))),
    "shift": Definition(shift, promotion="common"),
}


def check_against_libraries():
    generator = np.random.default_rng(1)
    x, y = (pd.Series(generator.normal(size=40)).mask(generator.random(40) < 0.25) for _ in "xy")
    starts = generator.random(40) < 0.1

    def agree(op, theirs, *args, operands=(x,), marks=[False] * 40, by=None, **options):
        ours = DEFINITIONS[op].apply(Row([each.tolist() for each in operands], marks, by=by), *args, **options)
        assert np.allclose(ours[0] if isinstance(ours, tuple) else ours, theirs, equal_nan=True), (op, options)

    for least in (0, 2, 5):
        window = x.rolling(5, least)
        for op, method in {"Sum": "sum", "Mean": "mean", "Max": "max", "Min": "min", "Variance": "var", "Std": "std"}.items():
            agree(f"rolling{op}", getattr(window, method)(), 5, minCount=least)
        agree("rollingVariance", window.var(ddof=0), 5, minCount=least, correction=0)
        agree("rollingCovariance", window.cov(y), 5, minCount=least, operands=(x, y))
        agree("rollingCorrelation", window.corr(y), 5, minCount=least, operands=(x, y))
    for rate, adjust, ignore in itertools.product([{"alpha": 0.3}, {"span": 9}, {"halflife": 2.5}], [True, False], [True, False]):
        weights = x.ewm(**rate, adjust=adjust, ignore_na=ignore, min_periods=3)
        for op, method in {"ewmMean": "mean", "ewmVariance": "var", "ewmStd": "std"}.items():
            agree(op, getattr(weights, method)(), **rate, adjust=adjust, ignoreNaN=ignore, minCount=3)
    groups = x.groupby(starts.cumsum())
    for op in ("cumsum", "cumprod", "cummax", "cummin"):
        agree(op, getattr(groups, op)(), skipNaN=True, marks=starts)
    agree("forwardFill", groups.bfill(), reverse=True, marks=starts)
    agree("shift", groups.shift(-2), -2, marks=starts)
    by = {"ids": generator.choice([0, 1, 3], 40), "count": 4}
    tickers = x.groupby(pd.Categorical(by["ids"], range(4)), observed=False)
    for op, method in {"sum": "sum", "prod": "prod", "mean": "mean", "amax": "max", "amin": "min", "variance": "var", "std": "std"}.items():
        agree(op, getattr(tickers, method)(), skipNaN=True, by=by)
    for op in ("cumsum", "cumprod", "cummax", "cummin"):
        agree(op, getattr(tickers, op)(), skipNaN=True, by=by)
    agree("cumsum", x.groupby([by["ids"], pd.Series(starts).groupby(by["ids"]).cumsum()]).cumsum(), skipNaN=True, marks=starts, by=by)
    agree("forwardFill", tickers.ffill(), by=by)
    agree("shift", tickers.shift(1), 1, by=by)
    agree("rollingMean", tickers.transform(lambda each: each.rolling(3, 2).mean()), 3, minCount=2, by=by)
    agree("ewmStd", tickers.transform(lambda each: each.ewm(span=4).std()), span=4, by=by)
    agree("covariance", x.cov(y), skipNaN=True, operands=(x, y))
    agree("correlation", x.corr(y), skipNaN=True, operands=(x, y))
    values = torch.tensor(x.dropna().to_numpy())
    for op, theirs in {"std": values.std(), "variance": values.var(), "logsumexp": values.logsumexp(0)}.items():
        agree(op, theirs.item(), skipNaN=True)
