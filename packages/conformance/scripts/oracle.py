"""Expected values: PyTorch's, else NumPy's, mpmath's, series.py's or draws.py's, and opfuse's own rule for casts."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import draws
import mpmath as mp
import numpy as np
import series
import torch
from entries import MAPS, REDUCTIONS, SCANS, TOLERANCES
from torch.nn import functional

mp.mp.prec = 256

HALVES = (torch.float16, torch.bfloat16)
# PyTorch stores these but has few kernels for them.
WIDE_UNSIGNED = (torch.uint16, torch.uint32, torch.uint64)


@dataclass
class Unrounded:
    """An inexact op's result in float64, so that an error of a fraction of a ULP shows."""

    dtype: torch.dtype
    values: torch.Tensor


def nearest(value, dtype):
    """Rounds once. PyTorch goes to the half types through float32, and so rounds twice."""
    if value == 0 or not math.isfinite(value) or dtype == torch.float64:
        return float(value)
    info = torch.finfo(dtype)
    binade = max(2.0 ** (math.frexp(value)[1] - 1), info.tiny)
    spacing = Fraction(binade * info.eps)
    magnitude = round(abs(Fraction(value)) / spacing) * spacing
    return math.copysign(math.inf if magnitude > info.max else float(magnitude), value)


def convert(value, dtype):
    if dtype == torch.bool:
        return value != 0
    if dtype.is_floating_point:
        return nearest(value, dtype)
    info = torch.iinfo(dtype)
    if isinstance(value, float):
        return 0 if math.isnan(value) else int(max(info.min, min(info.max, value)))
    return (value - info.min) % 2**info.bits + info.min


def make(values, dtype, shape=-1):
    return torch.tensor([convert(value, dtype) for value in values], dtype=dtype).reshape(shape)


def cast(x, dtype):
    return make(x.flatten().tolist(), dtype, x.shape)


def common_dtype(operands):
    dtype = reduce(torch.promote_types, [x.dtype for x in operands if torch.is_tensor(x)])
    numbers = [x for x in operands if not torch.is_tensor(x)]
    if dtype.is_floating_point or not numbers:
        return dtype
    if not all(float(number).is_integer() for number in numbers):
        return torch.float32
    return torch.int32 if dtype == torch.bool else dtype


def working_dtype(promotion, operands):
    if promotion == "bool":
        return torch.bool
    dtype = common_dtype(operands)
    if dtype.is_floating_point:
        return dtype
    return {"float": torch.float32, "total": torch.int64}.get(promotion, dtype)


def is_inexact(tolerance, dtype):
    return dtype.is_floating_point and bool(tolerance.keys() - {"eitherZero"})


def refined(result, function, args):
    """Puts mpmath's value wherever it has a real one for ordinary operands."""

    def value_at(coarse, *operands):
        fine = function(*map(mp.mpf, operands)) if all(math.isfinite(x) and x != 0 for x in operands) else None
        return float(fine) if isinstance(fine, mp.mpf) else coarse

    columns = [x.tolist() for x in torch.broadcast_tensors(result, *args)]
    return make(map(value_at, *columns), torch.float64)


def apply_map(entry, operands):
    conditions = operands[:1] if entry.promotion == "where" else []
    operands = operands[len(conditions) :]
    dtype = working_dtype(entry.promotion, operands)

    def as_tensor(position, x):
        if torch.is_tensor(x):
            return cast(x, dtype)
        return make([x], torch.float32 if dtype in HALVES and position in entry.unrounded else dtype)

    args = [as_tensor(position, x) for position, x in enumerate(operands)]
    if is_inexact(entry.tolerance, dtype):
        result = entry.pytorch(*(x.double() for x in args))
        if entry.mpmath:
            result = refined(result, entry.mpmath, args)
        if dtype == torch.float64 and entry.numpy:
            finer = torch.tensor(entry.numpy(*(x.numpy().astype(np.longdouble) for x in args)).astype(float))
            assert torch.allclose(result, finer, rtol=1e-15, atol=1e-323, equal_nan=True), entry.name
            result = finer
        return Unrounded(dtype, result)
    if dtype in HALVES and entry.name != "nanToNum":
        result = entry.pytorch(*conditions, *(x.float() for x in args))
        return result.to(dtype) if result.is_floating_point() else result
    if entry.numpy and dtype in (torch.bool, *WIDE_UNSIGNED):
        return torch.tensor(entry.numpy(*(x.numpy() for x in conditions + args)))
    return entry.pytorch(*conditions, *args)


def by_rank(x):
    """Stand-ins that sort as an integer tensor does, and the way back from them."""
    if x.is_floating_point():
        return x, lambda values: values
    values, ranks = np.unique(x.numpy(), return_inverse=True)
    return torch.tensor(ranks).reshape(x.shape), lambda found: torch.tensor(values[found.numpy()])


def apply_fold(entry, x, options, fold):
    """`fold` takes a tensor, and gives a tensor or (values, indices)."""
    if entry.promotion == "order":
        ranks, restore = by_rank(x)
        result = fold(ranks)
        if isinstance(result, tuple):
            index_dtype = getattr(torch, options.get("indexDtype", "int32"))
            return {"values": restore(result[0]), "indices": result[1].to(index_dtype)}
        return result.int() if entry.single_axis else restore(result)
    dtype = getattr(torch, options["dtype"]) if "dtype" in options else working_dtype(entry.promotion, [x])
    x = cast(x, dtype)
    if is_inexact(entry.tolerance, dtype):
        return Unrounded(dtype, fold(x.double()))
    return cast(fold(x), dtype)


def apply_scan(entry, x, dim, options=None):
    def backwards(x):
        result = entry.pytorch(x.flip(dim), dim)
        if not isinstance(result, tuple):
            return result.flip(dim)
        last = x.shape[dim] - 1 if x.ndim > 0 else 0
        return result[0].flip(dim), last - result[1].flip(dim)

    options = options or {}
    return apply_fold(entry, x, options, backwards if options.get("reverse") else lambda x: entry.pytorch(x, dim))


def apply_reduction(entry, x, dim=None, options=None):
    options = options or {}
    if dim is None and not entry.single_axis:
        dim = list(range(max(x.ndim, 1)))
    return apply_fold(entry, x, options, lambda x: entry.pytorch(x, dim, options.get("keepDims", False)))


def promoted(*tensors):
    return [cast(x, common_dtype(tensors)) for x in tensors]


def allclose(a, b, options=None):
    names = {"rtol": "rtol", "atol": "atol", "equalNan": "equal_nan"}
    return torch.tensor([torch.allclose(*promoted(a, b), **{names[k]: v for k, v in (options or {}).items()})])


def moved(move):
    """Moves the positions of the elements, since PyTorch cannot flip or gather every dtype."""

    def apply(x, *args):
        positions = move(torch.arange(x.numel()).reshape(x.shape), *args)
        values = x.flatten().tolist()
        return make([values[at] for at in positions.flatten().tolist()], x.dtype, positions.shape)

    return apply


def slice_of(x, dim, options):
    bounds = slice(options.get("start"), options.get("stop"), options.get("step"))
    return x.movedim(dim, 0)[bounds].movedim(0, dim)


def padded_with(x, dim, options):
    border = lambda side: make([options.get("value", 0)], x.dtype, ()).expand(*x.shape[:dim], options.get(side, 0), *x.shape[dim:][1:])
    return torch.cat([border("before"), x, border("after")], dim)


def normalising(function):
    def apply(x, dim, options=None):
        rows = x.double().movedim(dim, -1)
        return Unrounded(working_dtype("float", [x]), function(rows, x.dtype, **(options or {})).movedim(-1, dim))

    return apply


def rms_norm(x, dtype, eps=None):
    return functional.rms_norm(x, x.shape[-1:], eps=eps or torch.finfo(torch.promote_types(dtype, torch.float32)).eps)


def drawn(op):
    def apply(*args):
        *bounds, shape, options = args
        dtype = getattr(torch, options.get("dtype", "int32" if bounds else "float32"))
        values = [getattr(draws, op)(options["seed"], position, dtype, *bounds) for position in range(math.prod(shape))]
        return result_of(values, shape, dtype, TOLERANCES.get(op, {}))

    return apply


def result_of(values, shape, dtype, tolerance):
    return Unrounded(dtype, make(values, torch.float64, shape)) if is_inexact(tolerance, dtype) else make(values, dtype, shape)


def apply_by_rows(op, args):
    """Gives each row of the operands to its definition in series.py."""
    definition = series.DEFINITIONS[op]
    operands, (dim, *rest) = args[: definition.arity], args[definition.arity :]
    options = dict(rest.pop()) if rest and isinstance(rest[-1], dict) else {}
    dtype = working_dtype(definition.promotion, operands)
    starts = torch.as_tensor(options.pop("starts", False))
    by = options.pop("by", None)
    columns = torch.broadcast_tensors(starts, *(x if torch.is_tensor(x) else make([x], torch.float64, ()) for x in operands))
    *others, length = columns[0].movedim(dim, -1).shape
    rows = zip(*(x.movedim(dim, -1).reshape(-1, length).tolist() for x in columns))
    results = [definition.apply(series.Row(row[1:], row[0], dtype.is_floating_point, by), *rest, **options) for row in rows]
    tolerance = next((entry.tolerance for entry in SCANS + REDUCTIONS if entry.name == op), TOLERANCES.get(op, {}))

    def assembled(parts, dtype):
        if definition.reduces and not by:
            return result_of(parts, others, dtype, tolerance)
        by_row = torch.arange(len(parts) * len(parts[0])).reshape(*others, -1).movedim(-1, dim)
        flat = [value for part in parts for value in part]
        return result_of([flat[at] for at in by_row.flatten().tolist()], by_row.shape, dtype, tolerance)

    if isinstance(results[0], tuple):
        values, indices = zip(*results)
        return {"values": assembled(values, dtype), "indices": assembled(indices, torch.int32)}
    return assembled(results, torch.int32 if op.startswith("arg") else dtype)


OTHERS = {
    "squeeze": moved(torch.squeeze),
    "unsqueeze": moved(torch.unsqueeze),
    "select": moved(torch.select),
    "stack": lambda parts, dim=0: torch.stack(promoted(*parts), dim),
    "diff": lambda x, dim: torch.diff(x, dim=dim),
    "pad": padded_with,
    "softmax": normalising(lambda x, _: x.softmax(-1)),
    "logSoftmax": normalising(lambda x, _: x.log_softmax(-1)),
    "layerNorm": normalising(lambda x, _, eps=1e-5: functional.layer_norm(x, x.shape[-1:], eps=eps)),
    "rmsNorm": normalising(rms_norm),
    **{op: drawn(op) for op in ("rand", "randn", "randint")},
    "cast": lambda x, dtype: cast(x, getattr(torch, dtype)),
    "reshape": moved(torch.reshape),
    "transpose": moved(torch.transpose),
    "permute": moved(torch.permute),
    "broadcastTo": moved(torch.broadcast_to),
    "flip": moved(torch.Tensor.flip),
    "slice": moved(slice_of),
    "gather": moved(lambda x, dim, index: torch.gather(x, dim, index.long())),
    "concat": lambda parts, dim: torch.cat(promoted(*parts), dim),
    "equal": lambda a, b: torch.tensor([torch.equal(*promoted(a, b))]),
    "allclose": allclose,
    "arange": lambda n, options: cast(torch.arange(n), getattr(torch, options.get("dtype", "int32"))),
    "full": lambda shape, value, options: make([value], getattr(torch, options["dtype"]), ()).expand(shape),
}


def apply(op, args):
    options = args[-1] if isinstance(args[-1], dict) else None
    for entry in MAPS:
        if entry.name == op and entry.options == options:
            return apply_map(entry, args[: entry.arity])
    for entries, apply_entry in ((SCANS, apply_scan), (REDUCTIONS, apply_reduction)):
        for entry in entries:
            if entry.name == op and not {"skipNaN", "starts", "by"} & {*(options or {})}:
                return apply_entry(entry, *args)
    return OTHERS[op](*args) if op in OTHERS else apply_by_rows(op, args)
