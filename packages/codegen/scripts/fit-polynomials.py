"""Prints the coefficients in src/math.ts, constant term first. Needs mpmath, NumPy and SciPy."""

import mpmath as mp
import numpy as np
from scipy.optimize import linprog

mp.mp.dps = 60
HALF_LN2 = mp.log(2) / 2 * 1.0001


def minimax(tail, weight, low, high, terms):
    """Minimises the largest weighted error on a grid. Doubles suffice for a float32 result."""
    grid = np.linspace(float(low), float(high), 2000)
    scale = np.array([float(weight(mp.mpf(x))) for x in grid]) * 1e7
    basis = np.vander(grid, terms, increasing=True) * scale[:, None]
    wanted = np.array([float(tail(mp.mpf(x))) for x in grid]) * scale
    slack = -np.ones((len(grid), 1))
    fit = linprog(
        [0] * terms + [1],
        A_ub=np.block([[basis, slack], [-basis, slack]]),
        b_ub=np.concatenate([wanted, -wanted]),
        bounds=(None, None),
    )
    return [float(c) for c in fit.x[:-1]], fit.x[-1] / 1e7


def chebyshev(tail, low, high, terms):
    coefficients, error = mp.chebyfit(tail, [low, high], terms, error=True)
    return [float(c) for c in reversed(coefficients)], float(error)


def exp_tail(r):
    return mp.nsum(lambda k: r**k / mp.factorial(k + 2), [0, 40])


def log_tail(f):
    return (mp.log1p(f) - f) / f**2


def atanh_tail(z):
    return mp.nsum(lambda k: 2 * z**k / (2 * k + 3), [0, 40])


def exp_weight(r):
    return r**2 / mp.exp(r)


def log_weight(f):
    return abs(f**2 / mp.log1p(f))


root = mp.sqrt(2)
for name, (coefficients, error) in {
    "EXP_F32": minimax(exp_tail, exp_weight, -HALF_LN2, HALF_LN2, 5),
    "EXP_HIGH": minimax(exp_tail, exp_weight, -HALF_LN2, HALF_LN2, 6),
    "EXP_F64": chebyshev(exp_tail, -HALF_LN2, HALF_LN2, 11),
    "LOG_F32": minimax(log_tail, log_weight, 1 / root - 1, root - 1, 8),
    "LOG_F64": chebyshev(atanh_tail, 0, ((root - 1) / (root + 1)) ** 2 * 1.0001, 7),
}.items():
    print(f"const {name} = {coefficients}; // error {error:.1e}")
