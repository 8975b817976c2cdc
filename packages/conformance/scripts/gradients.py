"""Each float op's gradient, from PyTorch's autograd in float64. `pullback` is that of src/pullback.ts.

A fold with options that PyTorch lacks is PyTorch's plain op, applied to just the elements that each result folds.
"""

import itertools

import mpmath as mp
import series
import torch
from entries import MAPS
from oracle import Unrounded, slice_of
from torch.nn import functional

NAN = torch.tensor(torch.nan, dtype=torch.float64)


def recurrence(a, b):
    y = b[0]
    for factor, term in zip(a[1:], b[1:]):
        y = factor * y + term
    return y


def picked(x, kept, which):
    return x[kept][which] if kept.any() else NAN


def weighted(statistic):
    def apply(x, positions, alpha, adjust=True, ignoreNaN=False):
        weights = series.ewm_weights(positions, mp.mpf(alpha), adjust, ignoreNaN)
        return statistic(x, torch.tensor([float(weights[at]) for at in positions], dtype=x.dtype))

    return apply


def ewm_variance(x, weights):
    return torch.cov(x, aweights=weights) if len(x) > 1 else NAN


def root(variance):
    return variance.sqrt() if variance > 0 else variance.detach()


# Each takes the elements that one result folds.
REDUCERS = {
    "sum": torch.sum,
    "prod": torch.prod,
    "mean": torch.mean,
    "amax": torch.amax,
    "amin": torch.amin,
    "logsumexp": lambda x: x.logsumexp(0),
    "variance": lambda x, correction=1: x.var(correction=correction) if len(x) > correction else NAN,
    "std": lambda x, correction=1: x.std(correction=correction) if len(x) > correction else NAN,
    "covariance": lambda x, y, correction=1: torch.cov(torch.stack([x, y]), correction=correction)[0, 1] if len(x) > 1 else NAN,
    "correlation": lambda x, y: torch.corrcoef(torch.stack([x, y]))[0, 1] if len(x) > 1 else NAN,
    "median": lambda x: x.quantile(0.5),
    "firstAbove": lambda x, level: picked(x, x > level, 0),
    # A user's maximum shares a tie pair by pair, so its cases have none.
    "reach": lambda high, low: high.amax() - low.amin(),
}
SCANS = {
    "cumsum": torch.sum,
    "cumprod": torch.prod,
    "logcumsumexp": REDUCERS["logsumexp"],
    "cummax": lambda x: x.cummax(0).values[-1],
    "cummin": lambda x: x.cummin(0).values[-1],
    "forwardFill": lambda x: picked(x, ~x.isnan(), -1),
    "latestAbove": lambda x, level: picked(x, x > level, -1),
    "linearRecurrence": recurrence,
}
WINDOWS = {series.ROLLING_NAMES.get(name, f"rolling{name[0].upper()}{name[1:]}"): each for name, each in REDUCERS.items()}
WEIGHTS = {
    "ewmMean": weighted(lambda x, weights: (x * weights).sum() / weights.sum()),
    "ewmVariance": weighted(ewm_variance),
    "ewmStd": weighted(lambda x, weights: root(ewm_variance(x, weights))),
}


def histories(ids, starts, reverse):
    """For each position, those that a scan has met when it gets there."""
    segments = []
    for group in set(ids):
        for count, at in enumerate(at for at, each in enumerate(ids) if each == group):
            if count == 0 or starts[at]:
                segments.append([])
            segments[-1].append(at)
    ordered = [segment[:: -1 if reverse else 1] for segment in segments]
    met = {segment[end]: segment[: end + 1] for segment in ordered for end in range(len(segment))}
    return [met[at] for at in sorted(met)]


def fold_row(op, operands, extent, starts=None, by=None, reverse=False, skipNaN=False, minCount=None, **options):
    length = len(operands[0])
    ids = by["ids"].tolist() if by else [0] * length
    skips = skipNaN or op in WINDOWS or op in WEIGHTS
    present = lambda positions: [at for at in positions if not (skips and any(x[at].isnan() for x in operands))]
    fold = lambda function, positions: function(*(x[positions] for x in operands), **options) if positions else NAN
    if op in REDUCERS:
        groups = [[at for at in range(length) if ids[at] == group] for group in range(by["count"] if by else 1)]
        return [fold(REDUCERS[op], present(group)) for group in groups]

    met = histories(ids, [False] * length if starts is None else starts.tolist(), reverse)
    if op in SCANS:
        return [fold(SCANS[op], present(each)) if present([at]) else NAN for at, each in enumerate(met)]
    if op in WINDOWS:
        windows = [present(each[-extent:]) for each in met]
        return [fold(WINDOWS[op], window) if len(window) >= (minCount or extent) else NAN for window in windows]
    if op in WEIGHTS:
        steps = lambda each: [each.index(at) for at in present(each)]
        return [fold(lambda x, **rest: WEIGHTS[op](x, steps(each), **rest), present(each)) for each in met]
    # A shift ahead is a shift back in a reversed sweep.
    met = histories(ids, [False] * length if starts is None else starts.tolist(), extent < 0)
    return [operands[0][each[-1 - abs(extent)]] if len(each) > abs(extent) else NAN for each in met]


def by_rows(op, *args):
    """Takes matrices."""
    operands = list(itertools.takewhile(torch.is_tensor, args))
    dim, *rest = args[len(operands) :]
    options = rest.pop() if rest and isinstance(rest[-1], dict) else {}
    rows = zip(*(x.movedim(dim, 1) for x in torch.broadcast_tensors(*operands)))
    results = torch.stack([torch.stack(fold_row(op, row, *(rest or [None]), **options)) for row in rows])
    return results.movedim(1, dim)


def along_last(function):
    return lambda x, dim, options={}: function(x.movedim(dim, -1), [x.shape[dim]], **options).movedim(-1, dim)


def padded(x, dim, options):
    return functional.pad(x.movedim(dim, -1), [options.get("before", 0), options.get("after", 0)]).movedim(-1, dim)


def scattering(function):
    """Autograd takes no source that is larger than the index."""
    return lambda x, dim, index, source: function(x, dim, index.long(), source[tuple(map(slice, index.shape))])


OTHERS = {
    "sign": torch.sign,
    "pow": torch.pow,
    "remainder": torch.remainder,
    "floorDivide": lambda a, b: torch.div(a, b, rounding_mode="floor"),
    "gelu": lambda x, options={}: functional.gelu(x, **options),
    "clamp": lambda x, low, high=None: x.clamp(low, high),
    "cast": lambda x, _dtype: x,
    "reshape": torch.reshape,
    "transpose": torch.transpose,
    "permute": torch.permute,
    "broadcastTo": torch.broadcast_to,
    "flip": torch.Tensor.flip,
    "slice": slice_of,
    "squeeze": torch.squeeze,
    "unsqueeze": torch.unsqueeze,
    "select": torch.select,
    "concat": torch.cat,
    "stack": torch.stack,
    "diff": lambda x, dim: x.diff(dim=dim),
    "pad": padded,
    "softmax": torch.softmax,
    "logSoftmax": torch.log_softmax,
    "layerNorm": along_last(functional.layer_norm),
    "rmsNorm": along_last(functional.rms_norm),
    "gather": lambda x, dim, index: x.gather(dim, index.long()),
    "indexSelect": torch.index_select,
    "scatter": scattering(torch.scatter),
    "scatterAdd": scattering(torch.scatter_add),
    "sort": lambda x, dim, options={}: x.sort(dim=dim, stable=True, **options).values,
    "topk": lambda x, k, dim: x.topk(k, dim).values,
    "rank": lambda x, _dim: x.detach(),
    "quantile": lambda x, q, dim, options={}: x.nanquantile(torch.tensor(q, dtype=x.dtype), dim, interpolation=options.get("interpolation", "linear")),
    "matmul": torch.matmul,
}


def apply(op, args):
    if op in OTHERS:
        return OTHERS[op](*args)
    entry = next((entry for entry in MAPS if entry.name == op), None)
    return entry.pytorch(*args[: entry.arity]) if entry else by_rows(op, *args)


def pullback(result_from, inputs, names):
    """`result_from` takes the inputs, and a function that applies an op."""
    wide = {name: x.double().clone().requires_grad_() if x.is_floating_point() else x for name, x in inputs.items()}
    result = result_from(wide, apply).flatten()
    weights = (torch.arange(len(result)) - 4.5) / 8
    total = (result * weights)[result.isfinite()].sum() + sum(0 * wide[name].nan_to_num().sum() for name in names)
    gradients = torch.autograd.grad(total, [wide[name] for name in names])
    return {name: Unrounded(inputs[name].dtype, gradient) for name, gradient in zip(names, gradients)}
