"""Expected values: PyTorch's, else NumPy's for the dtypes that PyTorch lacks, and opfuse's own rule for casts."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
import torch
from entries import MAPS, REDUCTIONS, SCANS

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


def is_inexact(entry, dtype):
    return dtype.is_floating_point and bool(entry.tolerance.keys() - {"eitherZero"})


def apply_map(entry, operands):
    conditions = operands[:1] if entry.promotion == "where" else []
    operands = operands[len(conditions) :]
    dtype = working_dtype(entry.promotion, operands)

    def as_tensor(position, x):
        if torch.is_tensor(x):
            return cast(x, dtype)
        return make([x], torch.float32 if dtype in HALVES and position in entry.unrounded else dtype)

    args = [as_tensor(position, x) for position, x in enumerate(operands)]
    if is_inexact(entry, dtype):
        result = entry.pytorch(*(x.double() for x in args))
        if dtype == torch.float64 and entry.numpy:
            finer = torch.tensor(entry.numpy(*(x.numpy().astype(np.longdouble) for x in args)).astype(float))
            assert torch.allclose(result, finer, rtol=1e-15, atol=1e-323, equal_nan=True), entry.name
            result = finer
        return Unrounded(dtype, result)
    if dtype in HALVES:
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
    if is_inexact(entry, dtype):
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


OTHERS = {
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
    for entry in MAPS:
        if entry.name == op:
            return apply_map(entry, args[: entry.arity])
    for entries, apply_entry in ((SCANS, apply_scan), (REDUCTIONS, apply_reduction)):
        for entry in entries:
            if entry.name == op:
                return apply_entry(entry, *args)
    return OTHERS[op](*args)
