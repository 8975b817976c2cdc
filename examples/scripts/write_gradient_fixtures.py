"""Writes test/fixtures/gradients.json: seeded inputs, and the optima and sensitivities that SciPy or PyTorch finds."""

import json
from pathlib import Path

import numpy as np
import torch
from scipy import optimize, special, stats

random = np.random.default_rng(19)


def garch() -> dict:
    returns, variance = [], 1e-4
    for shock in random.normal(size=600):
        returns.append(round(shock * variance**0.5, 5))
        variance = 5e-6 + 0.12 * returns[-1] ** 2 + 0.83 * variance
    level = np.mean(np.square(returns))

    def cost(point: np.ndarray) -> float:
        variances = [level]
        for earlier in returns[:-1]:
            variances.append(point[0] * level + point[1] * earlier**2 + point[2] * variances[-1])
        return -stats.norm.logpdf(returns, scale=np.sqrt(variances)).sum()

    fit = optimize.minimize(cost, [0.1, 0.1, 0.8], method="Nelder-Mead", bounds=[(1e-6, 1)] * 3, tol=1e-10)
    assert fit.success
    return {"returns": returns, "omega": fit.x[0] * level, "alpha": fit.x[1], "beta": fit.x[2]}


def least_drawdown() -> dict:
    """As a smooth problem: the least depth that bounds the fall between every two days."""
    days, assets = 60, 4
    returns = random.normal(0, [0.01, 0.012, 0.015, 0.02], (days, assets)).round(4)
    earlier, later = np.triu_indices(days + 1, 1)

    def slack(point: np.ndarray) -> np.ndarray:
        wealth = np.cumprod([1, *(1 + returns @ point[1:])])
        return point[0] - (1 - wealth[later] / wealth[earlier])

    constraints = [{"type": "ineq", "fun": slack}, {"type": "eq", "fun": lambda point: point[1:].sum() - 1}]
    start = [1, *[1 / assets] * assets]
    fit = optimize.minimize(lambda point: point[0], start, bounds=[(0, 1)] * len(start), constraints=constraints, tol=1e-12)
    assert fit.success
    return {"returns": returns.tolist(), "depth": fit.x[0], "weights": fit.x[1:].tolist()}


def greeks() -> dict:
    """Each path has its own spot and volatility, which gives the spread of one path's estimate too."""
    call = {"spot": 100, "strike": 105, "rate": 0.05, "volatility": 0.3, "years": 2, "fixings": 6}
    paths, dt = 2**20, call["years"] / call["fixings"]
    spot, volatility = (torch.full([paths], call[name], dtype=torch.float64, requires_grad=True) for name in ("spot", "volatility"))
    price, total = spot, 0
    for shock in torch.from_numpy(random.normal(size=(call["fixings"], paths))):
        price = price * torch.exp((call["rate"] - volatility**2 / 2) * dt + volatility * dt**0.5 * shock)
        total = total + price
    payoff = (total / call["fixings"] - call["strike"]).clamp(min=0) * np.exp(-call["rate"] * call["years"])
    samples = zip(("price", "delta", "vega"), (payoff.detach(), *torch.autograd.grad(payoff.sum(), [spot, volatility])))
    return {"call": call, "estimates": {name: {"mean": x.mean().item(), "std": x.std().item()} for name, x in samples}}


def temperature() -> dict:
    logits = random.normal(0, 6, (12, 7)).round(2)
    target = special.softmax(logits / 5 + random.normal(0, 0.5, logits.shape), 1).round(3)
    target[::3, 2] = 0
    target /= target.sum(1, keepdims=True)
    divergence = lambda heat: special.rel_entr(target, special.softmax(logits / heat, 1)).sum()
    fit = optimize.minimize_scalar(divergence, bounds=(0.1, 50), options={"xatol": 1e-10})
    assert fit.success
    return {"logits": logits.tolist(), "target": target.tolist(), "temperature": fit.x}


lines = (f' "{recipe.__name__}": {json.dumps(recipe())}' for recipe in (garch, least_drawdown, greeks, temperature))
(Path(__file__).parent.parent / "test/fixtures/gradients.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
