"""Writes src/fixtures. Needs PyTorch, NumPy, pandas, JAX and mpmath, on a machine whose long double is wider than a double."""

import functools
import json
import math
import random
from pathlib import Path

import batches
import gradient_batches
import gradients
import numpy as np
import oracle
import order
import series
import series_batches
import torch
from batches import Call, Input, name_of
from entries import MAPS, REDUCTIONS, SCANS, TOLERANCES

FIXTURES = Path(__file__).parent.parent / "src" / "fixtures"
FILES = {
    "maps": [batches.elementwise, batches.numbers, batches.promotion, batches.integer_maps, batches.float_maps, batches.draws],
    "folds": [batches.folds, batches.equality],
    "layouts": [batches.layouts, batches.movement, batches.axes],
    "series": series_batches.MAKERS,
    "gradients": gradient_batches.MAKERS,
    "order": order.MAKERS,
}
# Enough to place a value within a thousandth of a ULP.
UNROUNDED_DIGITS = {torch.float16: 9, torch.bfloat16: 9, torch.float32: 11}


def spell(value, digits=None, dtype=None):
    """As JavaScript's Number() reads it. With a dtype, in the fewest digits that round back to the value."""
    if not isinstance(value, float):
        return str(int(value))
    if not math.isfinite(value):
        return json.dumps(value)
    if dtype:
        digits = next(n for n in range(1, 18) if oracle.nearest(float(f"{value:.{n}g}"), dtype) == value)
    return repr(float(f"{value:.{digits or 17}g}")).removesuffix(".0")


def encode_tensor(x):
    if isinstance(x, dict):
        return {key: encode_tensor(part) for key, part in x.items()}
    if isinstance(x, oracle.Unrounded):
        shape, words = x.values.shape, [spell(v, UNROUNDED_DIGITS.get(x.dtype)) for v in x.values.flatten().tolist()]
    else:
        shape, words = x.shape, [spell(value, dtype=x.dtype) for value in x.flatten().tolist()]
    return " ".join([f"{name_of(x.dtype)}[{','.join(map(str, shape))}]", *words])


def encode_argument(arg):
    if isinstance(arg, Input):
        return {"input": arg.name}
    if isinstance(arg, Call):
        return {"op": arg.op, "args": encode_argument(arg.args)}
    if isinstance(arg, list):
        return [encode_argument(item) for item in arg]
    if isinstance(arg, dict):
        return {key: encode_argument(item) for key, item in arg.items()}
    if isinstance(arg, float) and (arg == 0 or not math.isfinite(arg)):
        return {"number": spell(arg)}
    return {"bigint": str(arg)} if isinstance(arg, int) and abs(arg) >= 2**53 else arg


def evaluate(arg, inputs, apply=order.apply):
    if isinstance(arg, Input):
        return inputs[arg.name]
    if isinstance(arg, Call) and arg.op == "pullback":
        return gradients.pullback(functools.partial(evaluate, arg.args[0]), inputs, [*arg.args[1]])
    if isinstance(arg, Call):
        return apply(arg.op, evaluate(arg.args, inputs, apply))
    if isinstance(arg, dict):
        return {key: evaluate(item, inputs, apply) for key, item in arg.items()}
    return [evaluate(item, inputs, apply) for item in arg] if isinstance(arg, list) else arg


def flushed(x):
    return torch.where(x.abs() < torch.finfo(x.dtype).tiny, x * 0, x) if x.is_floating_point() else x


def encode_call(call, batch):
    encoded = {**encode_argument(call), "expected": encode_tensor(evaluate(call, batch.inputs))}
    if batch.has_subnormals:
        encoded["ifFlushed"] = encode_tensor(evaluate(call, {name: flushed(x) for name, x in batch.inputs.items()}))
    return encoded


def lines(items):
    return "[\n" + ",\n".join(items) + "\n]"


def compact(value):
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def encode_batch(batch):
    head = compact({"name": batch.name, "lengths": batch.lengths, "inputs": encode_tensor(batch.inputs)})
    return f'{head[:-1]},"calls":{lines(compact(encode_call(call, batch)) for call in batch.calls)}}}'


def encode_entry(entry):
    fields = {"op": entry.name, "arity": getattr(entry, "arity", 1), "tolerance": entry.tolerance}
    return compact({**fields, "options": entry.options} if entry.options else fields)


def main():
    assert np.finfo(np.longdouble).eps < np.finfo(float).eps
    np.seterr(all="ignore")
    series.check_against_libraries()
    others = [compact({"op": op, "tolerance": tolerance}) for op, tolerance in TOLERANCES.items()]
    (FIXTURES / "entries.json").write_text(lines([*map(encode_entry, MAPS + SCANS + REDUCTIONS), *others]) + "\n")
    for name, makers in FILES.items():
        encoded = []
        for make_batches in makers:
            random.seed(make_batches.__name__)
            encoded += map(encode_batch, make_batches())
        (FIXTURES / f"{name}.json").write_text(lines(encoded) + "\n")


main()
