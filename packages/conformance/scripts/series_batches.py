"""The calls that test windows, weights, moments, gaps and segments. As in batches.py, like lists share their kernels."""

import random

import torch
from batches import A, INF, NAN, X, Batch, Call, Input, coarse, name_of, padded, with_options
from oracle import make

Y, STARTS = Input("y"), Input("starts")
WIDE = (torch.float32, torch.float64)
LENGTH = 13


def table(dtype, dim=1, infinities=True):
    """Rows without gaps, with gaps of each kind, with infinities, flat, with one value, and with none."""

    def spoiled(spoils):
        return [spoils.get(at, value) for at, value in enumerate(coarse([LENGTH], torch.float32).tolist())]

    gaps = lambda *positions: dict.fromkeys(positions, NAN)
    spoils = [{}, gaps(0, 1, 4, 7, 8, 9, 12), gaps(3), {2: INF, 8: -INF, 9: INF} if infinities else gaps(5, 6)]
    spoils += [dict.fromkeys(range(3, LENGTH), 0.75), gaps(*range(5), *range(6, LENGTH)), gaps(*range(LENGTH))]
    shape = (len(spoils), LENGTH)
    inputs = {
        "x": make([value for row in spoils for value in spoiled(row)], dtype, shape),
        "y": make([value for _ in spoils for value in spoiled(gaps(random.randrange(2 * LENGTH)))], dtype, shape),
        "starts": make([at in (4, 5, 9) for at in range(LENGTH)], torch.bool, (1, LENGTH)),
    }
    return {name: x.movedim(1, dim).contiguous() for name, x in inputs.items()}


def batch(dtype, dim, calls, **options):
    inputs = table(dtype, dim, **options)
    return Batch(f"{name_of(dtype)} {list(inputs['x'].shape)} with gaps", inputs, calls)


def calls(ops, *args):
    of_two = ("ovariance", "orrelation", "each", "Above")
    return [Call(op, *([X, Y] if op.endswith(of_two) else [X]), *args) for op in ops]


def skipping():
    reductions = ["sum", "prod", "mean", "logsumexp", "amax", "amin", "argmax", "argmin", "any", "all", "reach", "firstAbove"]
    for dtype in WIDE:
        yield batch(dtype, 1, calls(reductions, 1, {"skipNaN": True}))
    yield batch(torch.float16, 0, calls(["mean", "amax", "argmin", "reach"], 0, {"skipNaN": True}))


def moments():
    for dtype, dim in [(torch.float32, 1), (torch.float64, 0)]:
        ops = ["variance", "std", "covariance", "correlation"]
        yield batch(dtype, dim, calls([*ops, "reach", "firstAbove"], dim))
        for correction in (1, 0, 2.5):
            yield batch(dtype, dim, calls(ops, dim, {"correction": correction, "skipNaN": True}))
    for dtype in (torch.bfloat16, torch.int32):
        yield batch(dtype, 1, calls(["std"], 1), infinities=False)


def segments():
    scans = ["cumsum", "cumprod", "logcumsumexp", "cummax", "cummin", "latestAbove"]
    yield batch(torch.float32, 1, calls(scans, 1, {"skipNaN": True}))
    yield batch(torch.float32, 1, calls([*scans, "forwardFill"], 1, {"starts": STARTS}))
    yield batch(torch.float64, 0, calls(scans, 0, {"reverse": True, "skipNaN": True, "starts": STARTS}))
    yield batch(torch.int32, 1, calls(["cumsum", "cummax"], 1, {"reverse": True, "starts": STARTS}), infinities=False)


def windows():
    """A window as long as the row, or longer, is one block. Without minCount, gaps need no counting."""
    plain, spreads = ["rollingSum", "rollingMean", "rollingMax", "rollingMin"], ["rollingVariance", "rollingStd", "rollingCovariance", "rollingCorrelation"]
    for dtype, dim in [(torch.float32, 1), (torch.float64, 0)]:
        for window in (3, 1, LENGTH):
            yield batch(dtype, dim, calls(plain + spreads, dim, window))
    for window, least in [(4, 2), (3, 0), (99, 1)]:
        for dtype, dim in [(torch.float32, 0), (torch.float64, 1)]:
            options = {"minCount": least, "starts": STARTS}
            yield batch(dtype, dim, calls(plain, dim, window, options) + calls(spreads, dim, window, {"correction": least // 2, **options}))
        made = ["rollingArgmax", "rollingLogsumexp", "rollingReach", "rollingFirstAbove"]
        yield batch(torch.float32, 1, calls(made, 1, window, {"minCount": max(least, 1)}))
    for dtype in (torch.float16, torch.int32):
        yield batch(dtype, 1, calls(["rollingMean", "rollingMax"], 1, 3), infinities=False)


def weights():
    ops = ["ewmMean", "ewmVariance", "ewmStd"]
    for rate in ({"alpha": 0.25}, {"span": 4}, {"halflife": 1.5}):
        yield batch(torch.float32, 1, calls(ops, 1, rate))
        yield batch(torch.float64, 1, calls(ops[:2], 1, {**rate, "adjust": False}))
        yield batch(torch.float32, 0, calls(ops[:2], 0, {**rate, "adjust": False, "ignoreNaN": True, "starts": STARTS}))
        yield batch(torch.float64, 0, calls(ops[::2], 0, {**rate, "ignoreNaN": True, "minCount": 3, "starts": STARTS}))
    yield batch(torch.float32, 1, calls(ops, 1, {"alpha": 1}))
    yield batch(torch.bfloat16, 1, calls(ops[:1], 1, {"alpha": 0.001}))


def recurrences():
    for dtype, dim in [(torch.float32, 1), (torch.float64, 0)]:
        inputs = table(dtype, dim)
        inputs["a"] = make(random.choices([0, 0.5, 0.5, -0.5, 1, 2], k=inputs["x"].numel()), dtype, inputs["x"].shape)
        name = f"{name_of(dtype)} {list(inputs['x'].shape)} with gaps"
        forms = [(A, X, {}), (0.5, X, {"starts": STARTS}), (A, 1, {}), (A, X, {"skipNaN": True})]
        yield Batch(name, inputs, [Call("linearRecurrence", a, b, dim, *with_options(options, {"reverse": True} if dim == 0 else None)) for a, b, options in forms])


def shifts():
    for dtype, dim in [(torch.float32, 1), (torch.int64, 0), (torch.float16, 1), (torch.float64, 0)]:
        yield batch(dtype, dim, [Call("shift", X, dim, n) for n in (2, -1, 0, LENGTH, -99)])
    for n in (1, 3, -2):
        yield batch(torch.float32, 1, [Call("shift", X, 1, n, {"fill": 7, "starts": STARTS})])
    for dtype, dim in [(torch.float32, 1), (torch.uint8, 0), (torch.bool, 1), (torch.float64, 0)]:
        for call in [Call("diff", X, dim), Call("pad", X, dim, {"before": 2}), Call("pad", X, dim, {"before": 1, "after": 3, "value": 1})]:
            yield batch(dtype, dim, [call])


def groups():
    """Group 2 has no rows, and group 4 has one."""
    ids = make([3, 0, 0, 1, 3, 0, 3, 3, 4, 1, 0, 3, 1], torch.int32)
    by = {"by": {"ids": Input("ids"), "count": 5}}

    def grouped(dtype, dim, calls, **options):
        inputs = table(dtype, dim, **options)
        return Batch(f"{name_of(dtype)} {list(inputs['x'].shape)} with gaps", {**inputs, "ids": ids}, calls)

    yield grouped(torch.float32, 1, calls(["cumsum", "cummax", "forwardFill", "latestAbove"], 1, by))
    yield grouped(torch.float64, 0, calls(["cumprod", "cummin"], 0, {"reverse": True, "skipNaN": True, "starts": STARTS, **by}))
    yield grouped(torch.int32, 0, calls(["cummax", "argmin", "any"], 0, by), infinities=False)
    yield grouped(torch.float32, 0, calls(["sum", "amax", "argmax", "firstAbove"], 0, by))
    yield grouped(torch.float32, 1, calls(["mean", "amin", "std"], 1, {"skipNaN": True, **by}))
    yield grouped(torch.float64, 1, calls(["prod", "logsumexp", "all", "correlation", "reach"], 1, {"skipNaN": True, **by}))
    yield grouped(torch.float16, 1, calls(["mean", "cummax"], 1, by))
    yield grouped(torch.float32, 1, calls(["rollingMean"], 1, 2, by) + calls(["ewmMean"], 1, {"alpha": 0.25, **by}))
    yield grouped(torch.float64, 0, calls(["rollingStd", "rollingArgmax"], 0, 3, {"minCount": 2, "starts": STARTS, **by}))
    yield grouped(torch.float32, 1, [Call("shift", X, 1, 1, by), Call("shift", X, 1, -2, {"fill": 7, "starts": STARTS, **by})])


def norms():
    ops = ["softmax", "logSoftmax", "layerNorm", "rmsNorm"]
    for dtype, dim in [(torch.float32, 1), (torch.float32, 0), (torch.float64, 1), (torch.float16, 1)]:
        rows = [[-INF, 2, -INF], [-INF] * LENGTH, [1, INF], [1, NAN], [0] * LENGTH, [60, -20, 59.5], []]
        inputs = {"x": torch.stack([padded(row, LENGTH, dtype) for row in rows]).movedim(1, dim).contiguous()}
        name = f"{name_of(dtype)} {list(inputs['x'].shape)}"
        yield Batch(name, inputs, calls(ops, dim))
        if dtype == torch.float32:
            yield Batch(name, inputs, calls(ops[2:], dim, {"eps": 0.5}))


MAKERS = [skipping, moments, segments, windows, weights, recurrences, shifts, groups, norms]
