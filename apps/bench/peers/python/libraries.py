"""The Python peers behind one interface. Each imports its own library, so one that is missing spoils no other."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import TypeVar

import numpy as np
from formulas import to_function

Array = TypeVar("Array")


class Peer:
    """NumPy's way of doing each thing, for a library `xp` that has NumPy's names."""

    description: str
    xlogy: Callable
    running_max: Callable
    # How often a turn may be taken while it has page faults.
    most_takes = 8

    def __init__(self, xp: object) -> None:
        self.xp, self.exp, self.cumsum, self.amin = xp, xp.exp, xp.cumsum, xp.amin

    def cummax(self, x: Array, axis: int, index_dtype: str) -> list[Array]:
        values = self.running_max(x, axis)
        positions = self.xp.expand_dims(self.xp.arange(x.shape[axis], dtype=index_dtype), 1 - axis)
        return [values, self.running_max(self.xp.where(x == values, positions, 0), axis)]

    def equal(self, a: Array, b: Array) -> Array:
        return (a == b).all()

    def load(self, file: str, dtype: str, shape: list[int]) -> Array:
        return np.fromfile(file, dtype, math.prod(shape)).reshape(shape)

    def upload(self, array: Array) -> Array:
        return array

    def vocabulary(self) -> dict[str, Callable]:
        """The ops that formulas may use, under opfuse's names and with its arguments."""
        return {}

    def translate(self, task: dict) -> Callable[..., list[Array]]:
        graph = to_function(task, self.vocabulary())
        return lambda *inputs: [graph(*inputs)]

    def compile(self, graph: Callable) -> Callable:
        return graph

    def settle(self, results: list[Array]) -> None:
        """Waits until the results of a compiled function exist."""

    def pick(self, result: Array, positions: list[int]) -> list[float]:
        return np.asarray(result).reshape(-1)[positions].astype(np.float64).tolist()

    def begin(self, task: dict) -> None:
        """Raises NotImplementedError for a task that the peer has no way to run."""

    def verify_setup(self) -> None:
        """Fails if the peer is not at its best."""


class NumPy(Peer):
    def __init__(self, threads: int) -> None:
        import scipy.special

        super().__init__(np)
        self.xlogy, self.running_max = scipy.special.xlogy, np.maximum.accumulate
        self.description = f"NumPy {np.__version__} with SciPy {scipy.__version__}; it has one thread"

    def begin(self, task: dict) -> None:
        if task["dtype"].endswith("float16"):
            raise NotImplementedError("it has no bfloat16, and SciPy's xlogy has no float16")
        self.job = task.get("name")

    def upload(self, array: Array) -> Array:
        self.input = array
        return array

    def vocabulary(self) -> dict[str, Callable]:
        return {
            "sort": lambda x, axis: SimpleNamespace(values=np.sort(x, axis)),
            "argsort": np.argsort,
            "histogram": lambda x, bins, min, max: np.histogram(x, bins, (min, max))[0],
        }

    def pick(self, result: Array, positions: list[int]) -> list[float]:
        """Its fastest argsort is not stable, so ties are put in order here, off the clock."""
        if self.job != "argsort":
            return super().pick(result, positions)
        values = self.input[result]
        starts, ends = (np.searchsorted(values, values[positions], side) for side in ("left", "right"))
        return [float(np.sort(result[start:end])[at - start]) for at, start, end in zip(positions, starts, ends)]


class Jax(Peer):
    def __init__(self, threads: int) -> None:
        import jax
        import jax.scipy.special

        jax.config.update("jax_enable_x64", True)
        # Every call is waited for, so handing it to another thread would only add latency.
        jax.config.update("jax_cpu_enable_async_dispatch", False)
        super().__init__(jax.numpy)
        self.jax, self.xlogy, self.running_max = jax, jax.scipy.special.xlogy, jax.lax.cummax
        self.description = f"JAX {jax.__version__}, jit, "
        self.description += f"{threads} threads" if jax.default_backend() == "cpu" else jax.devices()[0].device_kind

    def upload(self, array: Array) -> Array:
        return self.jax.device_put(array)

    def compile(self, graph: Callable) -> Callable:
        return self.jax.jit(graph)

    def differentiate(self, objective: Callable, sources: tuple[int, ...]) -> Callable[..., list[Array]]:
        return lambda *inputs: self.jax.tree.leaves(self.jax.value_and_grad(objective, sources)(*inputs))

    def cross_entropy(self, logits: Array, target: Array) -> Array:
        if target.ndim == 2:
            return -(target * self.jax.nn.log_softmax(logits)).sum(1).mean()
        return (self.jax.nn.logsumexp(logits, 1) - self.xp.take_along_axis(logits, target[:, None], 1)[:, 0]).mean()

    def settle(self, results: list[Array]) -> None:
        results[-1].block_until_ready()


class JaxScan(Jax):
    """Up to four times faster than lax.cummax and cumsum on some shapes, slower on others, and slow to compile."""

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        scan = self.jax.lax.associative_scan
        self.running_max = lambda x, axis: scan(self.xp.maximum, x, axis=axis)
        self.cumsum = lambda x, axis: scan(self.xp.add, x, axis=axis)
        self.description += ", with scans written as lax.associative_scan"

    def begin(self, task: dict) -> None:
        if task.get("workload", task.get("name")) not in ("cummax", "cummax-int64", "five-ops", "drawdown"):
            raise NotImplementedError("without a scan it is the same as jax")


class Torch(Peer):
    def __init__(self, threads: int) -> None:
        import torch

        torch.set_num_threads(threads)
        torch.set_grad_enabled(False)
        super().__init__(torch)
        self.xlogy = torch.xlogy
        self.description = f"PyTorch {torch.__version__}, eager, {threads} threads"

    def vocabulary(self) -> dict[str, Callable]:
        torch = self.xp
        alike = "amax amin argmax cummax cumsum exp logsumexp matmul softmax sqrt sum topk where".split()
        return {name: getattr(torch, name) for name in alike} | {
            "mean": lambda x, axis, keepDims=False: x.mean(axis, keepDims),
            "layerNorm": lambda x, last_axis: torch.nn.functional.layer_norm(x, x.shape[last_axis:]),
            "randn": lambda shape, seed: torch.randn(shape),
            # Every contender's result is row-major. Left a view, it would give a result in its operand's order.
            "transpose": lambda x, first, second: x.transpose(first, second).contiguous(),
        }

    def differentiate(self, objective: Callable, sources: tuple[int, ...]) -> Callable[..., list[Array]]:
        def run(*inputs: Array) -> list[Array]:
            tracked = [x.detach().requires_grad_(at in sources) for at, x in enumerate(inputs)]
            with self.xp.enable_grad():
                value = objective(*tracked)
            return [value.detach(), *self.xp.autograd.grad(value, [tracked[at] for at in sources])]

        return run

    def cross_entropy(self, logits: Array, target: Array) -> Array:
        return self.xp.nn.functional.cross_entropy(logits, target)

    def running_max(self, x: Array, axis: int) -> Array:
        return x.cummax(axis).values

    def cummax(self, x: Array, axis: int, index_dtype: str) -> list[Array]:
        return list(x.cummax(axis))

    def equal(self, a: Array, b: Array) -> bool:
        return a.equal(b)

    def load(self, file: str, dtype: str, shape: list[int]) -> Array:
        element = getattr(self.xp, dtype)
        raw = np.fromfile(file, np.uint8, math.prod(shape) * element.itemsize)
        return self.xp.from_numpy(raw).view(element).reshape(shape)

    def upload(self, array: Array) -> Array:
        # PyTorch's own allocations are aligned for its vectors.
        return array.clone()

    def pick(self, result: Array, positions: list[int]) -> list[float]:
        return self.xp.as_tensor(result).reshape(-1)[positions].double().tolist()


class TorchCompile(Torch):
    # torch.equal returns a Python bool, which would break the graph.
    equal = Peer.equal

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        # Imported now, so that a cold start does not count it.
        from torch._inductor import compile_fx, cpu_vec_isa  # noqa: F401

        self.pick_vec_isa = cpu_vec_isa.pick_vec_isa
        self.description = self.description.replace("eager", "torch.compile with static shapes")

    def compile(self, graph: Callable) -> Callable:
        return self.xp.compile(graph, dynamic=False, fullgraph=True)

    def differentiate(self, objective: Callable, sources: tuple[int, ...]) -> Callable[..., list[Array]]:
        """As one graph, so that the way back can fuse with the way there."""
        both = self.xp.func.grad_and_value(objective, sources)

        def run(*inputs: Array) -> list[Array]:
            gradients, value = both(*inputs)
            return [value, *gradients]

        return run

    def begin(self, task: dict) -> None:
        # After a few shapes of one function, Dynamo would give up compiling it.
        self.xp.compiler.reset()

    def verify_setup(self) -> None:
        assert self.pick_vec_isa(), "it emits scalar code. Put libsleef.so in LD_PRELOAD."


class OnCuda:
    """Moves one of the PyTorch peers to the GPU."""

    # torch.equal would wait for the GPU.
    equal = Peer.equal
    verify_setup = Peer.verify_setup

    def __init__(self, threads: int) -> None:
        super().__init__(threads)
        self.description = self.description.replace(f"{threads} threads", self.xp.cuda.get_device_name())

    def upload(self, array: Array) -> Array:
        return array.cuda()

    def settle(self, results: list[Array]) -> None:
        self.xp.cuda.synchronize()


class TorchOnCuda(OnCuda, Torch):
    pass


class TorchCompileOnCuda(OnCuda, TorchCompile):
    pass


PEERS = {
    "numpy": NumPy,
    "jax": Jax,
    "jax.scan": JaxScan,
    "torch": Torch,
    "torch.compile": TorchCompile,
    # JAX_PLATFORMS picks JAX's device.
    "jax:cuda": Jax,
    "jax.scan:cuda": JaxScan,
    "torch:cuda": TorchOnCuda,
    "torch.compile:cuda": TorchCompileOnCuda,
}
