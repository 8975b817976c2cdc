"""One element of each random op: JAX's Threefry, and the mapping from bits to numbers in docs/maths.md."""

from fractions import Fraction

import mpmath as mp
import numpy as np
import torch
from jax.extend.random import threefry_2x32


def block(seed, position, stream):
    high, low = threefry_2x32(np.uint32(divmod(seed, 2**32)), np.uint32([position, stream])).tolist()
    return Fraction(high * 2**32 + low, 2**64)


def rand(seed, position, dtype):
    step = Fraction(torch.finfo(dtype).eps) / 2
    return float(block(seed, position, 0) // step * step)


def randn(seed, position, _):
    u = block(seed, position, 1) + Fraction(1, 2**65)
    return float(mp.sqrt(2) * mp.erfinv(2 * mp.mpf(u.numerator) / u.denominator - 1))


def randint(seed, position, dtype, low, high):
    u = block(seed, position, 2) + (block(seed, position, 3) / 2**64 if dtype.itemsize == 8 else 0)
    return low + int(u * (high - low))
