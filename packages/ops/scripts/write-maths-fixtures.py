"""Prints test/fixtures/maths.json. Needs mpmath, NumPy, PyTorch and JAX.

A list of numbers is one string, since JSON has no NaN, -0 or 64-bit integer.
"""

import itertools
import json
import math

import mpmath as mp
import numpy as np
import torch
from jax.extend.random import threefry_2x32

mp.mp.prec = 1400
INF, NAN = math.inf, math.nan
POINTS = 40
random = np.random.default_rng(1)


def text(values):
    words = (str(int(v)) if isinstance(v, (bool, int)) else repr(float(v)).removesuffix(".0") for v in values)
    return " ".join(words).replace("inf", "Infinity").replace("nan", "NaN")


def between(low, high, count=POINTS // 2):
    return list(random.uniform(low, high, count))


def magnitudes(low, high, count=POINTS // 2):
    return list(2.0 ** random.uniform(low, high, count))


def normal_cdf(x):
    return mp.erfc(-x / mp.sqrt(2)) / 2


def approximated(dtype):
    """True values, each as the nearest double and what that leaves."""
    info = np.finfo(dtype)
    top, digits, reach = info.maxexp - 1, info.nmant, math.sqrt(-math.log(info.tiny))
    # Each dtype's nearest number to a multiple of π/2.
    hardest = 16367173 * 2.0**72 if dtype == "float32" else 6381956970095103 * 2.0**797
    angles = between(-7, 7, 12) + magnitudes(3, 45, 12) + magnitudes(45, top, 12) + [math.pi, 355, info.max, hardest]
    bases = between(0.6, 1.5) + magnitudes(-top, top)
    functions = {
        "expm1": (mp.expm1, between(-2, 2) + magnitudes(-40, 5)),
        "log1p": (mp.log1p, between(-1, 2) + magnitudes(-40, top)),
        "sigmoid": (mp.sigmoid, between(-4, 4) + between(-80, 30)),
        "tanh": (mp.tanh, between(-1, 1) + magnitudes(-12, 5)),
        "rsqrt": (lambda x: 1 / mp.sqrt(x), bases),
        "log2": (lambda x: mp.log(x, 2), bases[1:] + [info.smallest_subnormal * 3]),
        "log10": (mp.log10, bases),
        "sin": (mp.sin, angles),
        "cos": (mp.cos, angles),
        "tan": (mp.tan, angles),
        "atan": (mp.atan, between(-2, 2) + magnitudes(-30, 30)),
        "erf": (mp.erf, between(-2, 6) + magnitudes(-30, 1)),
        "erfc": (mp.erfc, between(-2, 2) + between(2, reach + 0.5)),
        "erfinv": (mp.erfinv, between(-1, 1) + [1 - gap for gap in magnitudes(-digits, -1)]),
        "lgamma": (mp.loggamma, between(0, 9) + magnitudes(-40, 40)),
        "gelu": (lambda x: x * normal_cdf(x), between(-3, 6) + between(-1.4 * reach, -3)),
        "silu": (lambda x: x * mp.sigmoid(x), between(-4, 4) + between(-80, 30)),
        "atan2": (mp.atan2, between(-2, 2) + magnitudes(-top, top), between(-2, 2) + magnitudes(-top, top)),
        "pow": (mp.power, bases, [random.uniform(-top - 9, top) / math.log2(x) for x in bases]),
    }
    for op, (function, *operands) in functions.items():
        operands = [np.array(values, dtype).tolist() for values in operands]
        with mp.workprec(1400 if op in ("sin", "cos", "tan") else 160):
            truths = [function(*map(mp.mpf, point)) for point in zip(*operands)]
        rests = [f"{float(truth - float(truth)):.3g}" for truth in truths]
        yield {"op": op, "dtype": dtype, "operands": [text(o) for o in operands], "nearest": text(truths), "rest": text(rests)}


def one_by_one(function, dtype, values, arity):
    """PyTorch's results for every choice of operands. Alone, an element keeps off its inexact vector paths."""
    tensors = [torch.tensor([value], dtype=getattr(torch, dtype)) for value in values]
    return [function(*point).item() for point in itertools.product(tensors, repeat=arity)]


def tables():
    """Results that must be exact, and those of special inputs."""
    special = [0.0, -0.0, 1.0, -1.0, INF, -INF, NAN]
    for dtype in ["float16", "bfloat16", "float32", "float64"]:
        info = torch.finfo(getattr(torch, dtype))
        whole = 1 / info.eps
        halves = [0.5, -0.5, 1.5, -2.5, 0.5 - info.eps / 4, -0.7, whole - 0.5, whole + 1, -2 * whole - 2, info.max]
        for op in ["floor", "ceil", "round", "trunc", "isfinite", "isinf", "nan_to_num", "relu"]:
            yield op, dtype, special + halves + [-info.tiny * info.eps], 1
        if dtype in ["float32", "float64"]:
            for op in ["remainder", "floor_divide"]:
                yield op, dtype, special + [0.1, -7.5, 3e10, info.max, 3 * info.tiny * info.eps], 2
            yield "pow", dtype, special + [0.25, -2.0, 3.0, -3.0, info.max], 2
            yield "atan2", dtype, special + [info.max], 2
            for op in "expm1 log1p tanh rsqrt log2 log10 sin cos tan atan erf erfc erfinv lgamma".split():
                yield op, dtype, special + [2.0, -2.0], 1
    for dtype in ["int8", "uint8", "int32", "int64"]:
        info = torch.iinfo(getattr(torch, dtype))
        values = [v for v in [1, 2, 7, -1, -3, info.bits - 1, info.bits, info.min + 1, info.max] if v >= info.min]
        for op in "pow remainder floor_divide bitwise_left_shift bitwise_right_shift".split():
            yield op, dtype, values, 2
        for op in ["floor", "sign", "relu", "isinf", "isfinite"]:
            yield op, dtype, values + [0], 1
    for op, dtype in itertools.product(["bitwise_and", "bitwise_or", "bitwise_xor"], ["bool", "int16", "int64"]):
        yield op, dtype, [False, True] if dtype == "bool" else [0, -2, 0x5A5A, torch.iinfo(getattr(torch, dtype)).min], 2


def recorded():
    for op, dtype, values, arity in tables():
        first, *others = op.split("_")
        yield {
            "op": first + "".join(word.title() for word in others),
            "dtype": dtype,
            "arity": arity,
            "values": text(torch.tensor(values, dtype=getattr(torch, dtype)).tolist()),
            "results": text(one_by_one(getattr(torch, op), dtype, values, arity)),
        }


def blocks(seed, stream, positions):
    """JAX's Threefry blocks, as 64-bit numbers with the first word high."""
    key = np.array([seed >> 32, seed & 0xFFFFFFFF], np.uint32)
    counters = np.concatenate([positions, np.full(len(positions), stream)]).astype(np.uint32)
    high, low = np.asarray(threefry_2x32(key, counters)).reshape(2, -1).astype(np.uint64)
    return (high << np.uint64(32) | low).tolist()


def draws():
    for seed in [0, 42, 2**53 - 1]:
        streams = [blocks(seed, stream, np.arange(1 << 16 if stream == 1 else 12)) for stream in range(4)]
        # The farthest tails and the values nearest to zero, besides the first few.
        order = np.argsort(np.array(streams[1], np.uint64)).tolist()
        positions = [*range(6), *order[:3], *order[-3:], *order[(1 << 15) - 1 : (1 << 15) + 1]]
        with mp.workprec(160):
            normals = [mp.sqrt(2) * mp.erfinv(mp.mpf(2 * streams[1][at] + 1) / 2**64 - 1) for at in positions]
        yield {"seed": seed, "blocks": [text(words[:12]) for words in streams], "positions": positions, "normals": text(normals)}


sections = {"approximated": [*approximated("float32"), *approximated("float64")], "recorded": recorded(), "draws": draws()}
print("{\n" + ",\n".join(f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in sections.items()) + "\n}")
