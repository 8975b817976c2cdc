"""Sorting, quantiles, scatter and products: their expected values, and the calls that test them.

PyTorch sorts, scatters and multiplies, NumPy searches and counts, and pandas ranks.
"""

import random

import numpy as np
import oracle
import pandas as pd
import torch
from batches import A, B, DTYPES, FLOATS, INDEX, INF, NAN, X, Batch, Call, Input, coarse, name_of, padded, specials
from oracle import Unrounded, by_rank, cast, make, promoted, working_dtype

IDS, SORTED, SOURCE = map(Input, ["ids", "sorted", "source"])
METHODS = ["average", "min", "max", "first", "dense"]
INTERPOLATIONS = ["linear", "lower", "higher", "nearest", "midpoint"]


def as_numpy(x):
    return (x.float() if x.dtype == torch.bfloat16 else x).numpy()


def sort(x, dim, descending=False):
    ranks, restore = by_rank(x)
    values, indices = torch.sort(ranks, dim=dim, descending=descending, stable=True)
    return {"values": restore(values), "indices": indices.int()}


def topk(x, k, dim, largest=True):
    """PyTorch's own leaves the order of ties open."""
    return {name: part.narrow(dim, 0, k) for name, part in sort(x, dim, largest).items()}


def quantile(x, q, dim=None, interpolation="linear", keepDims=False, skipNaN=False, by=None):
    function = torch.nanquantile if skipNaN else torch.quantile
    shares = torch.tensor(q, dtype=torch.float64)
    of = lambda part: function(part.double(), shares, dim, keepDims or bool(by), interpolation=interpolation)
    if not by:
        return Unrounded(working_dtype("float", [x]), of(x))
    groups = [x.index_select(dim, (by["ids"] == group).nonzero()[:, 0]) for group in range(by["count"])]
    return Unrounded(x.dtype, torch.cat([of(group if group.numel() else x * NAN) for group in groups], dim + shares.ndim))


def rank(x, dim, method="average", descending=False, dtype=None):
    line = lambda values: pd.Series(values).rank(method=method, ascending=not descending)
    ranks = torch.tensor(np.apply_along_axis(line, dim, by_rank(x)[0].double().numpy()))
    return ranks if "float64" in (dtype, name_of(x.dtype)) else ranks.float()


def searchsorted(sorted, values, right=False):
    sorted, values = map(as_numpy, promoted(sorted, values) if torch.is_tensor(values) else (sorted, make([values], sorted.dtype, ())))
    search = lambda line, sought: np.searchsorted(line, sought, "right" if right else "left")
    return torch.tensor(search(sorted, values) if sorted.ndim == 1 else np.stack([*map(search, sorted, values)])).int()


def scatter(x, dim, index, source):
    """It moves positions, as PyTorch cannot scatter every dtype. On the CPU its last write wins."""
    x, source = promoted(x, source) if torch.is_tensor(source) else (x, make([source], x.dtype, ()).expand(index.shape))
    numbered = lambda tensor, first: first + torch.arange(tensor.numel()).reshape(tensor.shape)
    positions = numbered(x, 0).scatter(dim, index.long(), numbered(source, x.numel()))
    values = x.flatten().tolist() + source.flatten().tolist()
    return make([values[at] for at in positions.flatten().tolist()], x.dtype, x.shape)


def scatter_add(x, dim, index, source):
    x, source = promoted(x, source)
    wide = torch.float64 if x.is_floating_point() else torch.int64
    sums = cast(x, wide).scatter_add(dim, index.long(), cast(source, wide))
    return Unrounded(x.dtype, sums) if x.is_floating_point() else cast(sums, x.dtype)


def histogram(x, bins, min, max):
    values = x.numpy().astype(int) if x.dtype == torch.bool else x.numpy()
    return torch.tensor(np.histogram(values, bins, (min, max))[0]).int()


DEFINITIONS = {
    "sort": sort,
    "argsort": lambda *args, **options: sort(*args, **options)["indices"],
    "topk": topk,
    "quantile": quantile,
    "median": lambda x, *args, **options: quantile(x, 0.5, *args, **options),
    "rank": rank,
    "searchsorted": searchsorted,
    "indexSelect": oracle.moved(lambda x, dim, index: x.index_select(dim, index.long())),
    "scatter": scatter,
    "scatterAdd": scatter_add,
    "bincount": lambda ids, count: torch.bincount(cast(ids, torch.int64), minlength=count).int(),
    "histogram": histogram,
    "matmul": lambda a, b: Unrounded(torch.promote_types(a.dtype, b.dtype), a.double() @ b.double()),
}


def apply(op, args):
    *positional, options = args if isinstance(args[-1], dict) else [*args, {}]
    return DEFINITIONS[op](*positional, **options) if op in DEFINITIONS else oracle.apply(op, args)


def batch(inputs, calls):
    first = next(iter(inputs.values()))
    return Batch(f"{name_of(first.dtype)} {list(first.shape)} in any order", inputs, calls)


def shuffled(dtype, shape):
    """Each special value twice, among others."""
    size = int(np.prod(shape))
    return make(random.sample(padded(2 * specials(dtype), size, dtype).tolist(), size), dtype, shape)


def indices(size, shape, dtype=torch.int32):
    return make([random.randrange(size) for _ in range(int(np.prod(shape)))], dtype, shape)


def with_gaps(x, *positions):
    return make([NAN if at in positions else value for at, value in enumerate(x.flatten().tolist())], x.dtype, x.shape)


def sorting():
    for dtype in DTYPES:
        x = shuffled(dtype, (2, 11))
        calls = [Call("sort", X, 1), Call("topk", X, 4, 1), Call("rank", X, 1), Call("searchsorted", SORTED, X)]
        yield batch({"x": x, "sorted": sort(x[:, 2:], 1)["values"]}, calls)
    for dtype, shape, dim in [(torch.float32, (9, 3), 0), (torch.int32, (2, 7, 2), -2), (torch.float64, (19,), 0)]:
        calls = [Call("argsort", X, dim), Call("sort", X, dim, {"descending": True}), Call("topk", X, 3, dim, {"largest": False})]
        yield batch({"x": shuffled(dtype, shape)}, calls + [Call("topk", X, k, dim) for k in (0, 1, shape[dim])])
    for dtype, descending in [(torch.float32, False), (torch.float64, True)]:
        yield batch({"x": shuffled(dtype, (13, 2))}, [Call("rank", X, 0, {"method": method, "descending": descending}) for method in METHODS])
    yield batch({"x": shuffled(torch.int32, (3, 4))}, [Call("rank", X, 0, {"descending": True, "dtype": "float64"})])
    for shape in [(), (0,), (3, 0), (1, 5)]:
        yield batch({"x": coarse(shape, torch.float32)}, [Call("sort", X, 0)])
    yield batch({"x": coarse((3, 4, 5), torch.float32)}, [Call("sort", Call("flip", Call("permute", X, [2, 0, 1]), 0), dim) for dim in (0, 2)])


def searching():
    inputs = {"sorted": make([-INF, -1, -0.0, 0, 2, 2, 2, INF, NAN], torch.float32), "x": shuffled(torch.float32, (2, 3, 3)), "a": coarse((5,), torch.int32)}
    yield batch(inputs, [Call("searchsorted", SORTED, values, {"right": right}) for values in (X, A, 2) for right in (False, True)])
    yield batch({"sorted": coarse((0,), torch.int32), "x": coarse((3,), torch.int32)}, [Call("searchsorted", SORTED, X)])


def quantiles():
    for dtype in [*FLOATS, torch.int32, torch.int8, torch.int64, torch.bool]:
        yield batch({"x": coarse((3, 10), dtype)}, [Call("median", X, 1), Call("quantile", X, 0.3, 1)])
    for dtype, dim in [(torch.float32, 1), (torch.float64, 0)]:
        x = with_gaps(padded([], 45, dtype).reshape(5, 9), 2, 9, 10, 15, *range(27, 44)).movedim(1, dim).contiguous()
        forms = [{"interpolation": each, "skipNaN": skips} for each in INTERPOLATIONS for skips in (False, True)]
        yield batch({"x": x}, [Call("quantile", X, [0.3125, 0, 1, 0.4375, 0.9], dim, form) for form in forms])
        yield batch({"x": x}, [Call("median", X), Call("median", X, None, {"skipNaN": True}), Call("median", X, dim, {"keepDims": True, "skipNaN": True})])
    yield batch({"x": padded([], 24, torch.float32).reshape(2, 4, 3)}, [Call("quantile", X, [0.25, 0.5], dim, {"keepDims": dim is None}) for dim in (1, None)])


def scattering():
    for dtype in DTYPES:
        inputs = {"x": shuffled(dtype, (3, 5)), "index": indices(5, (3, 7)), "source": shuffled(dtype, (3, 7)), "ids": indices(5, (6,))}
        yield batch(inputs, [Call("scatter", X, 1, INDEX, SOURCE), Call("indexSelect", X, 1, IDS)])
        if dtype.is_floating_point:
            inputs = {**inputs, "x": coarse((3, 5), dtype), "source": with_gaps(coarse((3, 7), dtype), 4)}
        yield batch(inputs, [Call("scatterAdd", X, 1, INDEX, SOURCE)])
    inputs = {"x": coarse((4, 3, 2), torch.float32), "index": indices(4, (5, 2, 1), torch.int64), "source": coarse((6, 2, 2), torch.int32)}
    yield batch(inputs, [Call("scatter", X, 0, INDEX, SOURCE), Call("scatterAdd", X, 0, INDEX, SOURCE), Call("scatter", X, 0, INDEX, 7)])


def counting():
    for dtype in (torch.int32, torch.int64, torch.uint8):
        yield batch({"ids": indices(5, (23,), dtype)}, [Call("bincount", IDS, 7)])
    yield batch({"ids": indices(5, (0,))}, [Call("bincount", IDS, 2)])
    for dtype in (torch.float32, torch.float64, torch.float16):
        # Tenths fall on the edges, or just beside them.
        x = make([*specials(dtype), *(tenth / 10 for tenth in range(-2, 13))], dtype)
        yield batch({"x": x}, [Call("histogram", X, bins, {"min": low, "max": high}) for bins, low, high in [(10, 0, 1), (3, 0.1, 0.7), (2, 1, 1)]])
    for dtype in (torch.int32, torch.uint8, torch.bool):
        yield batch({"x": shuffled(dtype, (4, 9))}, [Call("histogram", X, bins, {"min": low, "max": high}) for bins, low, high in [(4, -2.5, 7.5), (3, 0, 12), (5, -300, 700)]])


def products():
    for dtype in FLOATS:
        yield batch({"a": coarse((5, 7), dtype), "b": coarse((7, 3), dtype)}, [Call("matmul", A, B)])
    pairs = [((4,), (4,)), ((3, 4), (4,)), ((5,), (2, 5, 3)), ((2, 3, 4), (4, 2)), ((3, 2), (2, 2, 5)), ((2, 1, 3, 2), (3, 2, 2)), ((6, 1), (1, 3)), ((2, 0), (0, 3))]
    for left, right in pairs:
        yield batch({"a": coarse(left, torch.float32), "b": coarse(right, torch.float32)}, [Call("matmul", A, B)])
    inputs = {"a": with_gaps(coarse((4, 6), torch.float32), 7), "b": coarse((4, 3), torch.int32)}
    yield batch(inputs, [Call("matmul", Call("transpose", A, 0, 1), other) for other in (A, Call("flip", B, 0))])


def grouping():
    """Group 1 is empty, and group 4 has one row."""
    by = {"by": {"ids": IDS, "count": 5}}
    for dtype, dim in [(torch.float32, 0), (torch.float64, 1)]:
        x = with_gaps(padded([], 38, dtype).reshape(19, 2), 3, 9, 21).movedim(0, dim).contiguous()
        inputs = {"x": x, "ids": make(random.sample([0, 2, 3] * 6 + [4], 19), torch.int32)}
        calls = [Call("median", X, dim, by), Call("median", X, dim, {**by, "skipNaN": True})]
        yield batch(inputs, [*calls, Call("quantile", X, [0.3, 1], dim, {**by, "interpolation": "higher", "skipNaN": True})])


MAKERS = [sorting, searching, quantiles, scattering, counting, products, grouping]
