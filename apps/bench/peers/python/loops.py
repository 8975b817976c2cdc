"""The series jobs as an expert would write them in Numba: running sums, which drift, and no handling of gaps.

Each job has two loops. `_along` takes a flat array in which time is contiguous, cut into pieces (lead, start, end):
a piece reads from `lead` and gives results from `start`. `_down` takes a table with time down its rows, cut into
bands of columns (left, right), and its innermost loop runs across a band, in vectors.
"""

import numpy as np
from numba import njit, prange

# All of fastmath but the flags that would let a NaN or an infinity go wrong.
FAST = {"fastmath": {"contract", "reassoc", "arcp", "nsz", "afn"}, "error_model": "numpy", "cache": True}
# Steps whose running sums are kept at once, in the first-level cache.
RUN = 512
loop, inline = njit(parallel=True, **FAST), njit(inline="always", **FAST)


@inline
def deviation(total, squares, window):
    return np.sqrt(max(squares - total * total / window, 0.0) / (window - 1))


@inline
def position_at(price, total, squares, window):
    """Compares squares, which spares a root and a division, and takes no branch."""
    gap = price - total / window
    beyond = gap * gap > 4 * (squares - total * total / window) / (window - 1)
    return np.copysign(np.float64(beyond), -gap)


@loop
def mean_along(series, pieces, window):
    result = np.empty_like(series)
    for piece in prange(len(pieces)):
        lead, start, end = pieces[piece]
        result[start : lead + window - 1] = np.nan
        total = series[lead : lead + window - 1].sum()
        old, new, out = series[lead:end], series[lead + window - 1 : end], result[lead + window - 1 : end]
        leaving = 0.0
        for t in range(len(new)):
            change = new[t] - leaving
            total += change
            out[t] = total / window
            leaving = old[t]
    return result


@loop
def mean_down(table, bands, window):
    result = np.empty_like(table)
    for band in prange(len(bands)):
        left, right = bands[band]
        result[: window - 1, left:right] = np.nan
        total = table[: window - 1, left:right].sum(0)
        for t in range(window - 1, len(table)):
            old, new, out = table[t - window + 1, left:right], table[t, left:right], result[t, left:right]
            for i in range(len(new)):
                whole = total[i] + new[i]
                out[i] = whole / window
                total[i] = whole - old[i]
    return result


@inline
def running_sums(old, new, totals, squares, total, square):
    """The window's sum and sum of squares at each step. This is the only serial part, so the rest can be in vectors."""
    for t in range(len(new)):
        totals[t], squares[t] = total + new[t], square + new[t] * new[t]
        change = new[t] - old[t]
        total += change
        square += change * (new[t] + old[t])
    return total, square


@loop
def std_along(series, pieces, window):
    result = np.empty_like(series)
    for piece in prange(len(pieces)):
        lead, start, end = pieces[piece]
        result[start : lead + window - 1] = np.nan
        head, totals, squares = series[lead : lead + window - 1], np.empty(RUN), np.empty(RUN)
        total, square = head.sum(), (head * head).sum()
        for first in range(lead + window - 1, end, RUN):
            new, out = series[first : min(first + RUN, end)], result[first:end]
            total, square = running_sums(series[first - window + 1 :], new, totals, squares, total, square)
            for t in range(len(new)):
                out[t] = deviation(totals[t], squares[t], window)
    return result


@loop
def std_down(table, bands, window):
    result = np.empty_like(table)
    for band in prange(len(bands)):
        left, right = bands[band]
        result[: window - 1, left:right] = np.nan
        head = table[: window - 1, left:right]
        total, squares = head.sum(0), (head * head).sum(0)
        for t in range(window - 1, len(table)):
            old, new, out = table[t - window + 1, left:right], table[t, left:right], result[t, left:right]
            for i in range(len(new)):
                whole, whole_squares = total[i] + new[i], squares[i] + new[i] * new[i]
                out[i] = deviation(whole, whole_squares, window)
                total[i], squares[i] = whole - old[i], whole_squares - old[i] * old[i]
    return result


@loop
def max_along(series, pieces, window):
    """Van Herk's blocks, which unlike a deque take no branch on the data."""
    result = np.empty_like(series)
    for piece in prange(len(pieces)):
        lead, start, end = pieces[piece]
        result[start : lead + window - 1] = np.nan
        suffix = np.empty(window)
        for first in range(lead + window - 1, end, window):
            before, block = series[first - window + 1 : first + 1], series[first : min(first + window, end)]
            out, high = result[first:end], -np.inf
            for t in range(window):
                back = np.uint64(window - 1 - t)
                high = max(high, before[back])
                suffix[back] = high
            high = -np.inf
            for t in range(len(block)):
                high = max(high, block[t])
                out[t] = max(high, suffix[t])
    return result


@loop
def max_down(table, bands, window):
    result = np.empty_like(table)
    for band in prange(len(bands)):
        left, right = bands[band]
        result[: window - 1, left:right] = np.nan
        suffix, high = np.full((window + 1, right - left), -np.inf), np.empty(right - left)
        for first in range(window - 1, len(table), window):
            for back in range(window - 1, -1, -1):
                row, later, here = table[first - window + 1 + back, left:right], suffix[back + 1], suffix[back]
                for i in range(len(row)):
                    here[i] = max(later[i], row[i])
            high[:] = -np.inf
            for t in range(first, min(first + window, len(table))):
                row, earlier, out = table[t, left:right], suffix[t - first], result[t, left:right]
                for i in range(len(row)):
                    high[i] = max(high[i], row[i])
                    out[i] = max(high[i], earlier[i])
    return result


@loop
def ewm_along(series, pieces, span):
    result, decay = np.empty_like(series), 1 - 2 / (span + 1)
    for piece in prange(len(pieces)):
        lead, start, end = pieces[piece]
        total = weight = 0.0
        for price in series[lead:start]:
            total, weight = total * decay + price, weight * decay + 1
        new, out = series[start:end], result[start:end]
        for t in range(len(new)):
            total, weight = total * decay + new[t], weight * decay + 1
            out[t] = total / weight
    return result


@loop
def ewm_down(table, bands, span):
    result, decay = np.empty_like(table), 1 - 2 / (span + 1)
    for band in prange(len(bands)):
        left, right = bands[band]
        total, weight = np.zeros(right - left), 0.0
        for t in range(len(table)):
            new, out = table[t, left:right], result[t, left:right]
            weight = weight * decay + 1
            for i in range(len(new)):
                total[i] = total[i] * decay + new[i]
                out[i] = total[i] / weight
    return result


@loop
def bollinger_along(series, pieces, window):
    """The sum of each piece's profits, and of their squares."""
    sums = np.empty((2, len(pieces)))
    for piece in prange(len(pieces)):
        lead, _, end = pieces[piece]
        head, totals, squares = series[lead : lead + window - 1], np.empty(RUN), np.empty(RUN)
        total, square = head.sum(), (head * head).sum()
        profits = profit_squares = 0.0
        for first in range(lead + window - 1, end - 1, RUN):
            new, following = series[first : min(first + RUN, end - 1)], series[first + 1 :]
            total, square = running_sums(series[first - window + 1 :], new, totals, squares, total, square)
            for t in range(len(new)):
                profit = position_at(new[t], totals[t], squares[t], window) * (following[t] / new[t] - 1)
                profits += profit
                profit_squares += profit * profit
        sums[0, piece], sums[1, piece] = profits, profit_squares
    return sums


@loop
def bollinger_down(table, bands, window):
    sums = np.zeros((2, table.shape[1]))
    for band in prange(len(bands)):
        left, right = bands[band]
        head = table[: window - 1, left:right]
        total, squares = head.sum(0), (head * head).sum(0)
        profits, profit_squares = sums[0, left:right], sums[1, left:right]
        for t in range(window - 1, len(table) - 1):
            old, new, following = table[t - window + 1, left:right], table[t, left:right], table[t + 1, left:right]
            for i in range(len(new)):
                whole, whole_squares = total[i] + new[i], squares[i] + new[i] * new[i]
                profit = position_at(new[i], whole, whole_squares, window) * (following[i] / new[i] - 1)
                total[i], squares[i] = whole - old[i], whole_squares - old[i] * old[i]
                profits[i] += profit
                profit_squares[i] += profit * profit
    return sums
