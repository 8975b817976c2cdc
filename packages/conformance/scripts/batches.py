"""The calls to test, in batches.

A batch is evaluated as one tree, so that its calls fuse. Batches that list the same calls share their kernels,
whatever the shapes and axes, which keeps the suite quick on a backend that runs a compiler.
"""

import itertools
import math
import random
from dataclasses import dataclass, field

import torch
from entries import BASIC_MAPS, FLOAT_MAPS, INTEGER_MAPS, REDUCTIONS, SCANS
from oracle import HALVES, WIDE_UNSIGNED, make

INTEGERS = [torch.int8, torch.uint8, torch.int16, torch.uint16, torch.int32, torch.uint32, torch.int64, torch.uint64]
FLOATS = [*HALVES, torch.float32, torch.float64]
DTYPES = [torch.bool, *INTEGERS, *FLOATS]
INF, NAN = math.inf, math.nan
RANK_8 = (2, 1, 2, 1, 2, 1, 2, 3)


@dataclass
class Input:
    name: str


class Call:
    def __init__(self, op, *args):
        self.op = op
        self.args = list(args)


@dataclass
class Batch:
    name: str
    inputs: dict
    calls: list
    # For elementwise calls on vectors: further lengths to run at, with the data repeated to fit.
    lengths: list = field(default_factory=list)
    has_subnormals: bool = False


A, B, C, X, MASK, INDEX = map(Input, ["a", "b", "c", "x", "mask", "index"])


def name_of(dtype):
    return str(dtype).removeprefix("torch.")


def with_options(*parts):
    options = {key: value for part in parts for key, value in (part or {}).items()}
    return [options] if options else []


def specials(dtype):
    if dtype.is_floating_point:
        return [0.0, -0.0, 1.0, -2.5, INF, -INF, NAN]
    if dtype == torch.bool:
        return [0, 1]
    info = torch.iinfo(dtype)
    return [0, 1, info.max, info.max // 2 + 1, info.min or info.max - 1]


def landmarks(dtype):
    """Where unary ops and casts change course: overflow, underflow, ties, saturation and the ends of series."""
    if not dtype.is_floating_point:
        return specials(dtype) + [2, -3, 127, 128, 255, 256, 257, 2049, 65520, 2**24 + 1, 2**24 + 2**16 + 1, 2**60 + 2**36 + 1]
    info = torch.finfo(dtype)
    return specials(dtype) + [
        *(-1.0, 0.5, -0.5, 0.499, -0.499, 0.999, 1 + info.eps, 1 - info.eps / 2, 1e-3, -1e-10, info.tiny, info.max, -info.max),
        *(11.0625, 11.125, -17.0, 20.5, 88.5, 88.75, -87.0, -100.0, -104.0, 709.5, 710.0, -740.0),
        *(127.5, -128.5, 255.9, 256.0, 32768.0, 65519.0, 65520.0, 2.0**31, -(2.0**31), 2.0**32, 2.0**63, 2.0**64),
        *(1 + 2**-11, 1 + 3 * 2**-11, 1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-11 + 2**-30, 2.0**-25, 1.5 * 2**-24),
    ]


def padded(values, length, dtype):
    """Fills up with small numbers, and for integers with some that use every bit."""

    def draw():
        if dtype.is_floating_point:
            return round(random.uniform(-4, 6), 3)
        if dtype == torch.bool:
            return random.randrange(2)
        return random.choice([random.randint(-4, 12), random.getrandbits(64)])

    return make([*values, *(draw() for _ in range(length - len(values)))], dtype)


def coarse(shape, dtype):
    """Few distinct values, so that there are ties, and so that sums are exact in any order."""
    choices = [-2.5, -1.0, -0.25, 0.5, 0.75, 1.5, 3.0] if dtype.is_floating_point else [-3, -1, 1, 2, 3, 5, 7]
    choices = [0, 1] if dtype == torch.bool else choices
    return make(random.choices(choices, k=math.prod(shape)), dtype, shape)


def calls_of(entries, dtype):
    refusing = ("numeric", "shift") if dtype == torch.bool else ("bits", "shift") if dtype.is_floating_point else ()
    for entry in entries:
        if entry.promotion not in refusing:
            operands = [MASK, A, B] if entry.promotion == "where" else {1: [X], 2: [A, B], 3: [A, B, C]}[entry.arity]
            yield Call(entry.name, *operands, *with_options(entry.options))


def map_calls(dtype):
    yield from calls_of(BASIC_MAPS, dtype)
    yield from (Call("cast", X, name_of(target)) for target in DTYPES if target != dtype)


def map_inputs(pairs, singles, length, dtype):
    columns = {"a": [a for a, _ in pairs], "b": [b for _, b in pairs], "c": [], "x": singles}
    inputs = {name: padded(values, length, dtype) for name, values in columns.items()}
    return {**inputs, "mask": padded([], length, torch.bool)}


def elementwise():
    for dtype in DTYPES:
        length = 61 if dtype.is_floating_point else 31
        inputs = map_inputs(list(itertools.product(specials(dtype), repeat=2)), landmarks(dtype), length, dtype)
        lengths = [1, 7, 64, 1031] + ([70001] if dtype == torch.float32 else [])
        yield Batch(name_of(dtype), inputs, list(map_calls(dtype)), lengths)
    for dtype in FLOATS:
        info = torch.finfo(dtype)
        small = [info.tiny * info.eps, -0.75 * info.tiny, 0.5 * info.tiny]
        inputs = map_inputs(list(zip(small, [3.0, 0.0, -0.5])) + [(2.0, small[2])], small, 4, dtype)
        yield Batch(f"subnormal {name_of(dtype)}", inputs, list(map_calls(dtype)), has_subnormals=True)


def integer_maps():
    for dtype in (torch.bool, *INTEGERS):
        width, lowest = (1, 0) if dtype == torch.bool else (torch.iinfo(dtype).bits, torch.iinfo(dtype).min)
        pairs = [*itertools.product(specials(dtype), repeat=2), (lowest, -1), (-7, 2), (7, -2), (-7, -2), (-1, -3), (2, -1)]
        pairs += [(a, b) for a in (3, -3) for b in (15, 16, width - 1, width, width + 1)]
        inputs = map_inputs(pairs, [], 53, dtype)
        yield Batch(name_of(dtype), {"a": inputs["a"], "b": inputs["b"]}, list(calls_of(INTEGER_MAPS, dtype)), [259])


def float_maps():
    """Other dtypes are computed in float32, so a few ops show that they get there and back."""
    pairs = [*itertools.product(specials(torch.float32), repeat=2), (-2, 3), (-2, -4), (-1, INF), (0.5, -INF), (-0.0, -3), (10, 38)]
    pairs += [(1.0001, 50000), (2, -126), (3e10, 13), (-3e10, 13), (1e38, 0.003), (-1e-20, 1), (1, 0.1), (6, -3), (-7, 2), (1e-20, 1e10)]
    singles = [*specials(torch.float32), -1, 0.5, -0.5, 0.499, 0.75, 0.999, -0.99999, 1e-3, -1e-10, 1e-30, 2, 3.875, -5.5, 7.99, 8, 9.1]
    singles += [-12.5, 26, -37, -87, 100, 1000, 1e10, 3e9, 5e20, -3e38, 1e300, 6381956970095103 * 2.0**797, 16367173 * 2.0**72]
    singles += [math.pi * turns for turns in (0.25, 0.5, 1, -1.5, 2, 113, 33102)]
    for dtype in (*FLOATS, torch.int32):
        entries = FLOAT_MAPS if dtype in (torch.float32, torch.float64) else [e for e in FLOAT_MAPS if e.name in ("rsqrt", "erf", "atan2")]
        inputs = map_inputs(pairs, singles, 73, dtype)
        calls = calls_of(entries + INTEGER_MAPS * (dtype not in (torch.bfloat16, torch.int32)), dtype)
        yield Batch(name_of(dtype), {name: inputs[name] for name in "abx"}, list(calls), [259])
    calls = [Call("pow", X, exponent) for exponent in (1, 2, 3, -1)]
    yield Batch("float32 beside numbers", {"x": padded(specials(torch.float32), 13, torch.float32)}, calls)


def beside_numbers(entries, number):
    for entry in entries:
        if entry.arity == 2:
            yield from (Call(entry.name, X, number), Call(entry.name, number, X))
        elif entry.arity == 3:
            yield Call(entry.name, *([MASK, X, number] if entry.promotion == "where" else [X, number, 5]))


def numbers():
    core = [entry for entry in BASIC_MAPS if entry.name in ("mul", "xlogy")]
    for dtype in DTYPES:
        entries = BASIC_MAPS if dtype in (torch.int32, torch.float16, torch.float32) else core
        calls = list(beside_numbers(entries, 0.1 if dtype.is_floating_point else 3))
        if dtype == torch.float32:
            calls += [call for number in (0, -0.0, INF, NAN) for call in beside_numbers(core, number)]
        elif dtype == torch.int32:
            calls += beside_numbers(core, 2.5)
        elif dtype in (torch.int64, torch.uint64):
            calls += beside_numbers(core, 2**62 + 1)
        inputs = {"x": padded([*specials(dtype), 0.1 if dtype.is_floating_point else 3], 13, dtype)}
        yield Batch(f"{name_of(dtype)} beside numbers", {**inputs, "mask": padded([], 13, torch.bool)}, calls, [259])


def promotion():
    def combines(a, b):
        return a.is_floating_point or b.is_floating_point or not {a, b} & {*WIDE_UNSIGNED}

    inputs = {name_of(dtype): padded(specials(dtype)[1:4], 7, dtype) for dtype in DTYPES}
    pairs = [pair for pair in itertools.combinations(DTYPES, 2) if combines(*pair)]
    calls = [Call("mul", *(Input(name_of(dtype)) for dtype in pair)) for pair in pairs]
    mixed = [("xlogy", "int32", "float16"), ("xlogy", "bool", "int8"), ("div", "int32", "uint8"), ("lt", "int8", "uint8")]
    yield Batch("mixed dtypes", inputs, calls + [Call(op, Input(a), Input(b)) for op, a, b in mixed])


def scan_calls(x, dim, reverse=False):
    flag = {"reverse": True} if reverse else None
    return [Call(entry.name, x, dim, *with_options(entry.options, flag)) for entry in SCANS]


def reduction_calls(x, dim=None, keep=False, entries=REDUCTIONS):
    rest = [dim, {"keepDims": True}] if keep else [] if dim is None else [dim]
    return [Call(entry.name, x, *rest) for entry in entries if not (entry.single_axis and isinstance(dim, list))]


def awkward_rows(dtype):
    if dtype.is_floating_point:
        rows = [[-INF, -INF, 2.0, INF, 1.0, -INF, 3.0], [2.0, -3.0, NAN, 7.0, NAN, 1.0, 9.0], [-0.0, 0.0, -0.0, -1.0, -1.0, 0.0, -1.0]]
    else:
        low, high = (0, 1) if dtype == torch.bool else (torch.iinfo(dtype).min, torch.iinfo(dtype).max)
        rows = [[low] * 7, [high] * 7, [1, 0, high, 2, high, 0, 1]]
    return make([*itertools.chain(*rows), *coarse([7], dtype).tolist()], dtype, (4, 7))


def folds():
    for dtype in DTYPES:
        name, inputs = name_of(dtype), {"x": awkward_rows(dtype)}
        yield Batch(f"{name} [4, 7]", inputs, scan_calls(X, 1))
        yield Batch(f"{name} [4, 7]", inputs, reduction_calls(X, 1))
    # A leading axis takes other kernels. src/long-folds.ts tries it in four more dtypes.
    for dtype in (torch.bool, torch.int8, torch.uint64, torch.float16, torch.float32):
        name, inputs = name_of(dtype), {"x": coarse((5, 3), dtype)}
        yield Batch(f"{name} [5, 3]", inputs, scan_calls(X, 0, reverse=True))
        yield Batch(f"{name} [5, 3]", inputs, reduction_calls(X, 0, keep=True))
    for shape, dim, dims in [((), 0, [0]), ((37,), -1, [0]), ((2, 5, 3), 1, [0, -1]), (RANK_8, 2, [0, 4, 7])]:
        name, inputs = f"float32 {list(shape)}", {"x": coarse(shape, torch.float32)}
        for calls in (scan_calls(X, dim), scan_calls(X, -1, reverse=True)):
            yield Batch(name, inputs, calls)
        for calls in (reduction_calls(X), reduction_calls(X, dim), reduction_calls(X, dims, keep=True)):
            yield Batch(name, inputs, calls)
    with_identity = [entry for entry in REDUCTIONS if entry.promotion != "order"]
    calls = scan_calls(X, 1) + reduction_calls(X, 0) + reduction_calls(X, 1, entries=with_identity)
    yield Batch("float32 [3, 0]", {"x": coarse((3, 0), torch.float32)}, calls)
    totals = [("sum", "int32"), ("cumsum", "int32"), ("cumprod", "int32"), ("cumsum", "int8"), ("cumsum", "float32")]
    calls = [Call(op, X, 0, {"dtype": dtype}) for op, dtype in totals]
    yield Batch("int32 [9]", {"x": make([100, 77, -5, 2**20, 3, 99, 2**15, 7, 1], torch.int32)}, calls)


VIEWS = [
    Call("transpose", X, 0, -1),
    Call("permute", X, [1, 2, 0]),
    Call("slice", X, 2, {"start": 1, "step": 2}),
    Call("slice", X, 1, {"start": -2, "stop": 99}),
    Call("flip", X, 2),
    Call("flip", X, [0, 1]),
    Call("broadcastTo", Call("slice", X, 2, {"stop": 1}), [2, 2, 3, 2]),
    Call("reshape", X, [-1, 6]),
    Call("reshape", Call("transpose", X, 1, 2), [4, 6]),
]


def layouts():
    inputs = {"x": coarse((2, 3, 4), torch.float32)}
    for view in VIEWS:
        yield Batch("float32 [2, 3, 4]", inputs, [view])
        yield Batch("float32 [2, 3, 4]", inputs, [Call("exp", view), Call("cummax", view, -1), Call("sum", view, -1)])
    shapes = [((3, 1), (5,)), ((2, 1, 3), (4, 1)), ((), (5,)), ((), ()), ((0, 3), (1, 3)), (RANK_8, (2, 1, 1, 1, 1, 1, 1))]
    for a, b in shapes:
        inputs = {"a": coarse(a, torch.float32), "b": coarse(b, torch.float32).abs()}
        yield Batch(f"float32 {list(a)} and {list(b)}", inputs, [Call("mul", A, B), Call("xlogy", A, B)])


def movement():
    for dtype in DTYPES:
        inputs = {"x": padded(specials(dtype), 15, dtype).reshape(3, 5), "index": make([4, 0, 4, 1, 3, 2], torch.int32, (2, 3))}
        for call in [Call("transpose", Call("flip", X, 1), 0, 1), Call("gather", X, 1, INDEX)]:
            yield Batch(f"{name_of(dtype)} [3, 5]", inputs, [call])
        yield Batch(f"{name_of(dtype)} [3, 5]", inputs, [Call("concat", [X, Call("slice", X, 1, {"stop": 2})], 1)])
    inputs = {
        "x": coarse((3, 2), torch.float32),
        "a": coarse((1, 2), torch.int32),
        "b": coarse((0, 2), torch.float32),
        "index": make([2, 0, 1, 1, 0, 2, 2, 0], torch.int64, (4, 2)),
    }
    calls = [Call("gather", X, 0, INDEX), Call("gather", Call("flip", X, 0), -2, Call("cast", INDEX, "int32"))]
    for call in [*calls, Call("concat", [X, B, A], 0)]:
        yield Batch("float32 [3, 2]", inputs, [call])
    calls = [Call("arange", 19, {"dtype": name_of(dtype)}) for dtype in DTYPES[1:]]
    calls += [Call("full", [19], specials(dtype)[-1], {"dtype": name_of(dtype)}) for dtype in DTYPES]
    yield Batch("no input", {}, [*calls, Call("arange", 0, {}), Call("full", [], -0.0, {"dtype": "float32"})])


def axes():
    for dtype in DTYPES:
        inputs = {"x": padded(specials(dtype), 8, dtype).reshape(2, 4)}
        yield Batch(f"{name_of(dtype)} [2, 4]", inputs, [Call("stack", [X, Call("flip", X, 1)], -1)])
    inputs = {"x": coarse((2, 1, 3, 1), torch.float32), "a": coarse((2, 1, 3, 1), torch.int32)}
    calls = [Call("squeeze", X), Call("squeeze", X, -1), Call("squeeze", X, 0), Call("unsqueeze", X, 2), Call("unsqueeze", X, -1)]
    for call in [*calls, Call("select", X, 2, -1), Call("select", X, 0, 1), Call("stack", [X, A, X])]:
        yield Batch("float32 [2, 1, 3, 1]", inputs, [call])


def draws():
    for seed in (0, 2**53 - 1):
        for dtypes in ([*HALVES, torch.float32], [torch.float64]):
            calls = [Call(op, [3, 7], {"seed": seed, "dtype": name_of(dtype)}) for op in ("rand", "randn") for dtype in dtypes]
            yield Batch(name_of(dtypes[-1]), {}, calls)
        ranges = [(-5, 1000003, "int32"), (0, 2**32, "uint32"), (-128, 128, "int8"), (1, 7, "float32"), (-(2**63), 2**62 + 3, "int64")]
        calls = [Call("randint", low, high, [3, 7], {"seed": seed, "dtype": dtype}) for low, high, dtype in ranges]
        yield Batch("no input", {}, calls)


def equality():
    for dtype in DTYPES:
        values = coarse([21], dtype).tolist()
        # They differ in the last element alone, and there only in high bits.
        last = 1 if dtype == torch.bool else 2.0 if dtype.is_floating_point else 2 ** (torch.iinfo(dtype).bits - 1)
        inputs = {name: make([*values, end], dtype, (2, 11)) for name, end in (("a", 0), ("b", 0), ("c", last))}
        yield Batch(f"{name_of(dtype)} [2, 11]", inputs, [Call("equal", A, B), Call("equal", A, C)])
    pairs = {
        "signed zeros": ([0.0, -0.0], [-0.0, 0.0]),
        "NaN": ([1.0, NAN], [1.0, NAN]),
        "infinities": ([INF, -INF], [INF, -INF]),
        "opposite infinities": ([1.0, INF], [1.0, -INF]),
        "near values": ([1000.0, 0.0], [1000.005, 5e-9]),
        "less near values": ([1000.0, 1.0], [1000.5, 1.0]),
        "a small gap at zero": ([0.0, 1.0], [0.05, 1.0]),
        "empty tensors": ([], []),
        "broadcast shapes": ([2.0, 2.0], [2.0]),
    }
    for name, (a, b) in pairs.items():
        inputs = {"a": make(a, torch.float32, [len(a)]), "b": make(b, torch.float32, [len(b)])}
        forms = [[], [{"equalNan": True}], [{"rtol": 1e-3}], [{"rtol": 0, "atol": 0.1}]]
        for call in [Call("equal", A, B), *(Call("allclose", A, B, *form) for form in forms)]:
            yield Batch(name, inputs, [call])
