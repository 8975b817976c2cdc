"""One entry for each built-in op: who computes its expected values, and how far a backend may be from them.

A new elementwise op needs a line in one of the first three lists, and nothing else. It is then tested with special
values, beside numbers, at ragged sizes and in random graphs.

A tolerance is in ULP: the sum of `rounding` and of multiples of the bounds that the backend declares. Its other keys
are described in src/tolerance.ts. An op without one is exact.
"""

from dataclasses import dataclass, field
from typing import Callable

import mpmath as mp
import numpy as np
import torch
from torch.nn import functional


@dataclass
class Map:
    name: str
    arity: int
    pytorch: Callable | None
    # For the dtypes that PyTorch lacks, and to compute float64 results in extended precision.
    numpy: Callable | None = None
    # As in defineOp, or "where" if the first operand is a condition, or "bits" or "shift" if floats are refused.
    promotion: str = "common"
    tolerance: dict = field(default_factory=dict)
    options: dict | None = None
    # The positions at which a number stays float32 beside a half type.
    unrounded: tuple = ()
    # Decides for finite operands other than 0, where PyTorch has too few digits or loses a tail.
    mpmath: Callable | None = None


# PyTorch leaves the sign open when +0 meets -0.
EITHER_ZERO = {"eitherZero": True}

# Short bodies, which share one kernel for each dtype.
BASIC_MAPS = [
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
    Map("sigmoid", 1, torch.sigmoid, None, "float", {"exp": 2, "divide": 1, "rounding": 1, "underflows": 1}),
    Map("tanh", 1, torch.tanh, np.tanh, "float", {"exp": 2, "divide": 1, "rounding": 3}),
    Map("floor", 1, torch.floor, np.floor, "numeric"),
    Map("ceil", 1, torch.ceil, np.ceil, "numeric"),
    Map("round", 1, torch.round, np.round, "numeric"),
    Map("trunc", 1, torch.trunc, np.trunc, "numeric"),
    Map("sign", 1, lambda x: torch.where(x.isnan(), x, x.sign()), lambda x: (x != 0).astype(x.dtype)),
    Map("relu", 1, torch.relu, np.positive, "numeric"),
    Map("detach", 1, torch.detach, np.copy),
    Map("isfinite", 1, torch.isfinite, np.isfinite),
    Map("isinf", 1, torch.isinf, np.isinf),
    Map("nanToNum", 1, torch.nan_to_num, np.nan_to_num),
    Map("nanToNum", 1, lambda x: x.nan_to_num(3, 7, -9), np.nan_to_num, options={"nan": 3, "posinf": 7, "neginf": -9}),
]


def by_numpy(function):
    return lambda *operands: torch.tensor(function(*(x.numpy() for x in operands)))


def stated(**multiples):
    """The bound that @opfuse/ops states, and multiples of what the backend's own bounds exceed the CPU's by."""
    return {"stated": True, **multiples}


def power(x, y):
    return torch.pow(x, y) if x.is_floating_point() or x.dtype.is_signed else by_numpy(np.power)(x, y)


# Long bodies that differ for each integer dtype. PyTorch traps on a divisor of 0, and its vectors' remainder is inexact.
INTEGER_MAPS = [
    Map("remainder", 2, by_numpy(np.remainder), None, "numeric", EITHER_ZERO),
    # A float quotient is rounded before it is floored, which shows only where a ULP is nearly 1.
    Map("floorDivide", 2, by_numpy(np.floor_divide), None, "numeric", {"divide": 2, "rounding": 2}),
    Map("pow", 2, power, None, "numeric", stated(divide=2), mpmath=mp.power),
    Map("bitwiseAnd", 2, torch.bitwise_and, np.bitwise_and, "bits"),
    Map("bitwiseOr", 2, torch.bitwise_or, np.bitwise_or, "bits"),
    Map("bitwiseXor", 2, torch.bitwise_xor, np.bitwise_xor, "bits"),
    Map("bitwiseLeftShift", 2, torch.bitwise_left_shift, np.left_shift, "shift"),
    Map("bitwiseRightShift", 2, torch.bitwise_right_shift, np.right_shift, "shift"),
]


def approximated(name, pytorch, mpmath, tolerance, arity=1, options=None):
    return Map(name, arity, pytorch, None, "float", tolerance, options, mpmath=mpmath)


def gelu(x):
    """With its limits, where PyTorch has NaN."""
    return torch.where(x.isinf(), x.clamp(min=-0.0), functional.gelu(x))


def gelu_by_tanh(x):
    return x / (1 + mp.exp(-mp.sqrt(8 / mp.pi) * (x + mp.mpf("0.044715") * x**3)))


# As in PyTorch, x / (1 + exp(-y)) is 0 once exp overflows.
TIMES_SIGMOID = {"exp": 2, "divide": 2, "underflows": 1024}

# Long bodies that differ only between float32 and float64.
FLOAT_MAPS = [
    approximated("rsqrt", torch.rsqrt, lambda x: 1 / mp.sqrt(x), stated(divide=3)),
    approximated("log2", torch.log2, lambda x: mp.log(x, 2), stated(divide=1)),
    approximated("log10", torch.log10, mp.log10, stated(divide=1)),
    approximated("sin", torch.sin, mp.sin, stated()),
    approximated("cos", torch.cos, mp.cos, stated()),
    approximated("tan", torch.tan, mp.tan, stated(divide=1)),
    approximated("atan", torch.atan, mp.atan, stated(divide=2)),
    approximated("atan2", torch.atan2, mp.atan2, stated(divide=2), arity=2),
    approximated("erf", torch.erf, mp.erf, stated(exp=1)),
    approximated("erfc", torch.erfc, lambda x: mp.erfc(min(x, 99)), stated(divide=2)),
    approximated("erfinv", torch.erfinv, lambda x: mp.erfinv(x) if abs(x) < 1 else None, stated(log=1, divide=1)),
    # Below 0 its bound is absolute.
    approximated("lgamma", torch.lgamma, lambda x: None if x < 0 and mp.isint(x) else mp.loggamma(x).real, stated(log=2, divide=1, floor=8)),
    approximated("silu", functional.silu, lambda x: x / (1 + mp.exp(-x)), stated(**TIMES_SIGMOID)),
    approximated("gelu", gelu, lambda x: x * mp.ncdf(max(x, -99)), stated(divide=2)),
    approximated(
        "gelu",
        lambda x: functional.gelu(x, approximate="tanh"),
        gelu_by_tanh,
        {**TIMES_SIGMOID, "rounding": 4, "perUnit": 5},
        options={"approximate": "tanh"},
    ),
]

MAPS = BASIC_MAPS + INTEGER_MAPS + FLOAT_MAPS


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


def forward_fill(x, dim):
    if x.ndim == 0 or x.numel() == 0:
        return x
    latest = torch.cummax((~x.isnan()).int(), dim).indices
    return x.gather(dim, latest)


def product(x, dims, keep):
    return torch.tensor(np.prod(np.atleast_1d(x.numpy()), tuple(np.atleast_1d(dims)), keepdims=keep and x.ndim > 0))


SCANS = [
    Fold("cummax", torch.cummax, "order"),
    Fold("cummax", torch.cummax, "order", options={"indexDtype": "int64"}),
    Fold("cummin", torch.cummin, "order"),
    Fold("cumsum", torch.cumsum, "total", SUM),
    Fold("cumprod", torch.cumprod, "total", SUM),
    Fold("logcumsumexp", torch.logcumsumexp, "float", LOG_SUM),
    Fold("forwardFill", forward_fill, "order"),
]

REDUCTIONS = [
    Fold("sum", torch.sum, "total", SUM),
    Fold("prod", product, "total", SUM),
    Fold("mean", torch.mean, "float", {**SUM, "divide": 1}),
    Fold("logsumexp", torch.logsumexp, "float", LOG_SUM),
    Fold("amax", torch.amax, "order", EITHER_ZERO),
    Fold("amin", torch.amin, "order", EITHER_ZERO),
    Fold("argmax", torch.argmax, "order", single_axis=True),
    Fold("argmin", torch.argmin, "order", single_axis=True),
    Fold("any", torch.any, "bool"),
    Fold("all", torch.all, "bool"),
]

# A quotient of two sums, or its root.
RATIO = {"sum": 2, "divide": 2, "rounding": 4, "eitherZero": True}
# Products of deviations may cancel. In every case their terms are of about this size.
COVARIANCE = {**RATIO, "floor": 4}
CORRELATION = {**RATIO, "divide": 4, "floor": 1}
# What has decayed to almost nothing need not be right to its last digits.
DECAYING = {**RATIO, "floor": 2**-10}

# The tolerances of the ops that series.py, order.py and draws.py define, the folds of src/user-folds.ts among them.
TOLERANCES = {
    **dict.fromkeys(["variance", "std", "rollingVariance", "rollingStd"], RATIO),
    **dict.fromkeys(["covariance", "rollingCovariance"], COVARIANCE),
    **dict.fromkeys(["correlation", "rollingCorrelation"], CORRELATION),
    **dict.fromkeys(["rollingMax", "rollingMin", "reach", "rollingReach"], EITHER_ZERO),
    **dict.fromkeys(["ewmVariance", "ewmStd", "linearRecurrence"], DECAYING),
    # Its terms may cancel, and no case's are much smaller than 1.
    "ewmMean": {**RATIO, "floor": 1},
    "rollingSum": SUM,
    "rollingMean": {**SUM, "divide": 1},
    "rollingLogsumexp": LOG_SUM,
    # The distance from the peak is rounded before exp sees it.
    "softmax": {"sum": 1, "exp": 3, "divide": 2, "rounding": 2, "perUnit": 1, "underflows": 1},
    "logSoftmax": LOG_SUM,
    "layerNorm": {**RATIO, "floor": 4},
    "rmsNorm": RATIO,
    # A gradient is a sum of several products, which may cancel. In every case the terms are of about this size.
    "pullback": {"sum": 1, "exp": 2, "log": 2, "divide": 4, "rounding": 8, "floor": 4, "eitherZero": True},
    # Two elements of opposite signs may cancel, and in every case they are smaller than this.
    **dict.fromkeys(["quantile", "median"], {"rounding": 3, "floor": 8, "eitherZero": True}),
    **dict.fromkeys(["scatterAdd", "matmul"], SUM),
    "randn": {**stated(log=1, divide=1), "float32Floor": 2**-9},
}
