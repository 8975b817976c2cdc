"""Prints src/numerics/coefficients.ts, which then needs formatting. Needs mpmath and NumPy.

Each fit has the fewest terms that keep its weighted error, which is the result's relative error, under a target.
"""

import mpmath as mp
import numpy as np

mp.mp.dps = 90
POINTS = 240
TARGETS = {"float32": 2.0**-26, "float64": 2.0**-55.5}


def near_minimax(nodes, wanted, weights, terms):
    """Lawson's reweighted least squares, on residuals in high precision. Gives Chebyshev coefficients and the error."""
    basis = np.polynomial.chebyshev.chebvander(np.array(nodes, dtype=object), terms - 1)
    weighted = basis.astype(float) * weights[:, None]
    coefficients, emphasis = np.zeros(terms, dtype=object) * mp.mpf(0), np.ones(POINTS)
    for _ in range(3):
        residual = (wanted - basis @ coefficients).astype(float) * weights
        for _ in range(20):
            root = np.sqrt(emphasis)
            step = np.linalg.lstsq(weighted * root[:, None], residual * root, rcond=None)[0]
            error = np.abs(residual - weighted @ step)
            emphasis = np.maximum(emphasis * error / (emphasis * error).max(), 1e-3)
        coefficients = coefficients + step
    return coefficients, error.max()


def fit(function, low, high, target):
    """`function` gives (value, weight). The coefficients are of powers of its argument, the constant first."""
    middle, radius = (mp.mpf(high) + low) / 2, (mp.mpf(high) - low) / 2
    nodes = [mp.cos(mp.pi * (k + 0.5) / POINTS) for k in range(POINTS)]
    wanted, weights = np.array([function(middle + radius * t) for t in nodes], dtype=object).T
    for terms in range(2, 48):
        chebyshev, error = near_minimax(nodes, wanted, np.abs(weights.astype(float)), terms)
        if error < target:
            shift = np.polynomial.Polynomial(np.array([-middle / radius, 1 / radius], dtype=object))
            powers = np.zeros(1, dtype=object)
            for coefficient in np.polynomial.chebyshev.cheb2poly(chebyshev)[::-1]:
                powers = np.polynomial.polynomial.polymul(powers, shift.coef)
                powers[0] += coefficient
            return powers
    raise ValueError(f"no fit on [{low}, {high}]")


def rational(function, low, high, terms):
    """A numerator and a denominator, by least squares on the linearised error, reweighted as above."""
    points = [low * (high / low) ** ((1 + mp.cos(mp.pi * (k + 0.5) / 80)) / 2) for k in range(80)]
    wanted, weights = np.array([function(x) for x in points], dtype=object).T
    powers = np.array([[x**power for power in range(terms)] for x in points], dtype=object)
    below, emphasis = np.ones(len(points), dtype=object), np.ones(len(points))
    for turn in range(12):
        scale = np.sqrt(emphasis) * weights / below
        rows = np.hstack([powers, -wanted[:, None] * powers[:, 1:]]) * scale[:, None]
        solution = list(mp.lu_solve((rows.T @ rows).tolist(), list(rows.T @ (wanted * scale))))
        top, bottom = solution[:terms], [1, *solution[terms:]]
        below = powers @ np.array(bottom, dtype=object)
        error = np.abs(((powers @ np.array(top, dtype=object) / below - wanted) * weights).astype(float))
        if turn > 2:
            emphasis = np.maximum(emphasis * error / (emphasis * error).max(), 1e-3)
    return (top, bottom), error.max()


def odd(function):
    """f(x) = x + x³ P(x²)"""

    def tail(z):
        ratio = function(mp.sqrt(z)) / mp.sqrt(z)
        return (ratio - 1) / z, z / ratio

    return tail


def erf_near(z):
    ratio = mp.erf(mp.sqrt(z)) / mp.sqrt(z)
    return ratio - 1, 1 / ratio


def erf_far(d):
    return mp.log(mp.erfc(0.75 + d)), mp.erfc(0.75 + d) / mp.erf(0.75 + d) + 1e-14


def erfc(t):
    x, u = 2 * (1 + t) / (1 - t), (1 + t) / 2
    scaled = mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x)
    return (scaled - 1) / u, u / scaled


def erfinv_at(w):
    x = mp.sqrt(-mp.expm1(-w))
    return mp.erfinv(x) / x, x / mp.erfinv(x)


def lgamma(t):
    x = 2 * (1 + t) / (1 - t)
    ratio = mp.loggamma(x) / ((x - 1) * (x - 2))
    return ratio, 1 / ratio


def stirling(z):
    x = 1 / mp.sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2), 1 / (x * mp.loggamma(x))


# Name: (what it approximates, function, low, high in float32, high in float64)
FITS = {
    "TANH": ("tanh(x) = x + x³ P(x²), for |x| up to 0.625", odd(mp.tanh), 0, 0.625**2, 0.625**2),
    "ATAN": ("atan(x) = x + x³ P(x²), for |x| up to 0.5", odd(mp.atan), 0, 0.25, 0.25),
    "ERF_NEAR": ("erf(x) = x + x P(x²), for |x| up to 0.75", erf_near, 0, 0.75**2, 0.75**2),
    "ERF_FAR": ("erf(x) = 1 - exp(P(x - 0.75)), for x from 0.75 to 4, or to 6 in float64", erf_far, 0, 3.25, 5.25),
    "ERFC": (
        "erfc(x) exp(x²) (1 + 2x) = 1 + u P(2u - 1), where u = x / (x + 2), for x from 0 to 11, or to 28 in float64",
        erfc,
        -1,
        9 / 13,
        26 / 30,
    ),
    "ERFINV_FAR": (
        "erfinv(x) = x √w P(√w - 4.5), where w = -log(1 - x²), for w from 6.25 to 45",
        lambda d: (erfinv_at((d + 4.5) ** 2)[0] / (d + 4.5), 1.1),
        -2,
        2.21,
        2.21,
    ),
    "LGAMMA": ("lgamma(x) = (x - 1) (x - 2) P((x - 2) / (x + 2)), for x from 0.5 to 8", lgamma, -0.6, 0.6, 0.6),
    "STIRLING": (
        "lgamma(x) = (x - 1/2) log(x) - x + log(2π) / 2 + P(1 / x²) / x, for x from 8",
        stirling,
        0,
        1 / 64,
        1 / 64,
    ),
}


def show(name, meaning, fits):
    print(f"\n/** {meaning} */\nexport const {name}: Fit = {{")
    for dtype, coefficients in zip(TARGETS, fits):
        print(f"  {dtype}: [{', '.join(str(np.dtype(dtype).type(float(c))) for c in coefficients)}],")
    print("};")


def erfinv_near(target):
    def excess(s):
        ratio, weight = erfinv_at(-2 * mp.log(s))
        return (ratio - mp.sqrt(mp.pi) / 2) / (1 - s), (1 - s) * weight

    fits = (rational(excess, mp.mpf(0.043), 1, terms) for terms in range(5, 16))
    return next(pair for pair, error in fits if error < target)


print("// Written by scripts/fit-coefficients.py. Each polynomial has its constant term first.")
print('import type { Fit } from "./polynomial.js";')
for name, (meaning, function, low, *highs) in FITS.items():
    show(name, meaning, [fit(function, low, high, target) for target, high in zip(TARGETS.values(), highs)])
tops, bottoms = zip(*map(erfinv_near, TARGETS.values()))
show("ERFINV_TOP", "erfinv(x) / x = √π / 2 + (1 - s) P(s) / Q(s), where s = √(1 - x²), for s from 0.043. This is P.", tops)
show("ERFINV_BOTTOM", "That Q.", bottoms)
