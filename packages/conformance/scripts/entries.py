"""One entry for each built-in op: who computes its expected values, and how far a backend may be from them.

A new elementwise op needs a line in MAPS and nothing else. It is then tested in every dtype, beside numbers, at
ragged sizes and in random graphs.

A tolerance is in ULP: the sum of `rounding` and of multiples of the bounds that the backend declares. Its other keys
are described in src/tolerance.ts. An op without one is exact.
"""

from dataclasses import dataclass, field
from typing import Callable

import numpy as np
import torch


@dataclass
class Map:
    name: str
    arity: int
    pytorch: Callable
    # For the dtypes that PyTorch lacks, and to compute float64 results in extended precision.
    numpy: Callable | None = None
    # As in defineOp, or "where" if the first operand is a condition.
    promotion: str = "common"
    tolerance: dict = field(default_factory=dict)
    options: dict | None = None
    # The positions at which a number stays float32 beside a half type.
    unrounded: tuple = ()


# PyTorch leaves the sign open when +0 meets -0.
EITHER_ZERO = {"eitherZero": True}

MAPS = [
    Map("add", 2, torch.add, np.add),
    Map("sub", 2, torch.sub, np.subtract, "numeric"),
    Map("mul", 2, torch.mul, np.multiply, unrounded=(0, 1)),
    Map("div", 2, torch.div, None, "float", {"divide": 1}, unrounded=(1,)),
    Map("neg", 1, torch.neg, np.negative, "numeric"),
    Map("abs", 1, torch.abs, np.abs, "numeric"),
    Map("maximum", 2, torch.maximum, np.maximum, tolerance=EITHER_ZERO),
    Map("minimum", 2, torch.minimum, np.minimum, tolerance=EITHER_ZERO),
    Map("clamp", 3, torch.clamp, np.clip, tolerance=EITHER_ZERO),
    Map("where", 3, torch.where, np.where, "where"),
    Map("isnan", 1, torch.isnan, np.isnan),
    Map("eq", 2, torch.eq, np.equal),
    Map("ne", 2, torch.ne, np.not_equal),
    Map("lt", 2, torch.lt, np.less),
    Map("le", 2, torch.le, np.less_equal),
    Map("gt", 2, torch.gt, np.greater),
    Map("ge", 2, torch.ge, np.greater_equal),
    Map("logicalAnd", 2, torch.logical_and, None, "bool"),
    Map("logicalOr", 2, torch.logical_or, None, "bool"),
    Map("logicalNot", 1, torch.logical_not, None, "bool"),
    Map("sqrt", 1, torch.sqrt, np.sqrt, "float", {"divide": 1}),
    Map("exp", 1, torch.exp, np.exp, "float", {"exp": 1}),
    Map("exp", 1, torch.exp, np.exp, "float", {"expHigh": 1}, {"precision": "high"}),
    Map("log", 1, torch.log, np.log, "float", {"log": 1}),
    Map("xlogy", 2, torch.xlogy, None, "float", {"xlogy": 1}),
    # Subtracting 1 moves the result down a binade, which doubles exp's error.
    Map("expm1", 1, torch.expm1, np.expm1, "float", {"exp": 2, "rounding": 2}),
    Map("log1p", 1, torch.log1p, np.log1p, "float", {"log": 1, "divide": 1, "rounding": 2}),
    Map("sigmoid", 1, torch.sigmoid, None, "float", {"exp": 2, "divide": 1, "rounding": 1, "underflows": True}),
    Map("tanh", 1, torch.tanh, np.tanh, "float", {"exp": 2, "divide": 1, "rounding": 3}),
]


@dataclass
class Fold:
    name: str
    # Takes (x, dim) for a scan, and (x, dim, keepdim) for a reduction.
    pytorch: Callable
    # As in defineScan, or "order" if only the order of the elements matters.
    promotion: str
    tolerance: dict = field(default_factory=dict)
    options: dict | None = None
    single_axis: bool = False


SUM = {"sum": 1, "eitherZero": True}
# The result is a peak plus a logarithm, which may cancel.
LOG_SUM = {"sum": 1, "exp": 1, "log": 1, "rounding": 2, "floor": 4, "eitherZero": True}

SCANS = [
    Fold("cummax", torch.cummax, "order"),
    Fold("cummax", torch.cummax, "order", options={"indexDtype": "int64"}),
    Fold("cummin", torch.cummin, "order"),
    Fold("cumsum", torch.cumsum, "total", SUM),
    Fold("cumprod", torch.cumprod, "total", SUM),
    Fold("logcumsumexp", torch.logcumsumexp, "float", LOG_SUM),
]

REDUCTIONS = [
    Fold("sum", torch.sum, "total", SUM),
    Fold("mean", torch.mean, "float", {**SUM, "divide": 1}),
    Fold("logsumexp", torch.logsumexp, "float", LOG_SUM),
    Fold("amax", torch.amax, "order", EITHER_ZERO),
    Fold("amin", torch.amin, "order", EITHER_ZERO),
    Fold("argmax", torch.argmax, "order", single_axis=True),
    Fold("argmin", torch.argmin, "order", single_axis=True),
    Fold("any", torch.any, "bool"),
    Fold("all", torch.all, "bool"),
]
