"""The objectives of src/suites/gradients.ts, each as its library would have it written."""

from collections.abc import Callable

from formulas import to_function
from libraries import Array, Peer
from workloads import four_ops, graph_for


def prepared_inputs(peer: Peer, task: dict) -> list[Array]:
    texts = task.get("prepared", {}).values()
    return [to_function({"formula": text, "inputs": {}}, {"arange": peer.xp.arange})() for text in texts]


def value_and_gradients(peer: Peer, task: dict) -> Callable[..., list[Array]]:
    objective = {
        "drawdown": lambda a: graph_for("drawdown", peer, 1)(a)[0].sum(),
        "five-ops": lambda a, p, q: four_ops(peer, 1, a, p, q).sum(),
        "kl": lambda p, q: (peer.xlogy(p, p) - peer.xlogy(p, q)).sum(),
        "cross-entropy": peer.cross_entropy,
        "soft-cross-entropy": peer.cross_entropy,
    }[task["name"]]
    return peer.differentiate(objective, tuple(map(list(task["inputs"]).index, task["sources"])))
