"""The peers of the series jobs. Their one input holds prices, with time along the task's `axis`."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np
from libraries import Array, Peer


def cuts(length: int, count: int) -> list[tuple[int, int]]:
    return list(pairwise(length * cut // count for cut in range(count + 1)))


class SeriesPeer(Peer):
    def __init__(self, threads: int) -> None:
        super().__init__(np)
        self.threads = threads

    def begin(self, task: dict) -> None:
        (self.shape,), self.axis = task["inputs"].values(), task["axis"]
        self.length = self.shape[self.axis]

    def pick_by_series(self, rows: np.ndarray, positions: list[int]) -> list[float]:
        """Picks from a result that has a row for each series."""
        return super().pick(rows.T if self.axis == 0 else rows, positions)


class Numba(SeriesPeer):
    # One series is cut into so many pieces for each thread, which also limits the drift of its sums.
    PIECES = 32
    # After so many spans, an element's weight in an exponential mean is below 2^-53.
    MEMORY = 19

    def __init__(self, threads: int) -> None:
        import loops
        import numba

        super().__init__(threads)
        self.loops = loops
        self.description = f"Numba {numba.__version__}, a parallel loop for each job and layout, {threads} threads"

    def driver(self, job: str, overlap: Callable[[int], int]) -> Callable[[Array, int], Array]:
        """Runs a job's loop for the layout. A piece of a longer series first reads `overlap(parameter)` elements."""
        if self.axis < len(self.shape) - 1:
            down, bands = getattr(self.loops, f"{job}_down"), np.array(cuts(self.shape[1], self.threads))
            return lambda x, parameter: down(x, bands, parameter)

        @cache
        def pieces(parameter: int) -> np.ndarray:
            if len(self.shape) > 1:
                return np.array([(start, start, end) for start, end in cuts(np.prod(self.shape), self.shape[0])])
            spans = cuts(self.length, self.PIECES * self.threads)
            return np.array([(max(start - overlap(parameter), 0), start, end) for start, end in spans])

        along = getattr(self.loops, f"{job}_along")
        return lambda x, parameter: along(x.reshape(-1), pieces(parameter), parameter)

    def vocabulary(self) -> dict[str, Callable]:
        def rolling(job: str) -> Callable:
            run = self.driver(job, lambda window: window - 1)
            return lambda x, axis, window: run(x, window)

        ewm = self.driver("ewm", lambda span: self.MEMORY * span)
        return {
            "rollingMean": rolling("mean"),
            "rollingStd": rolling("std"),
            "rollingMax": rolling("max"),
            "ewmMean": lambda x, axis, span: ewm(x, span),
        }

    def translate(self, task: dict) -> Callable[..., list[Array]]:
        if task["name"] != "bollinger":
            return super().translate(task)
        backtest, days = self.driver("bollinger", lambda window: window), self.length - 1

        def sharpe(prices: Array) -> list[Array]:
            sums = backtest(prices, task["window"])
            total, squares = sums if prices.ndim > 1 else sums.sum(1)
            return [total / days / np.sqrt((squares - total * total / days) / (days - 1))]

        return sharpe


class Bottleneck(SeriesPeer):
    # Series in a block, so few that a block's temporaries stay in the cache.
    BLOCK = 16

    def __init__(self, threads: int) -> None:
        import bottleneck

        super().__init__(threads)
        self.bn, self.pool = bottleneck, ThreadPoolExecutor(threads)
        self.description = f"Bottleneck {bottleneck.__version__} with NumPy, its series split over {threads} threads"

    def vocabulary(self) -> dict[str, Callable]:
        """A block always has a row for each series."""
        bn = self.bn

        def shift(x: Array, axis: int, n: int) -> Array:
            return np.concatenate([np.full_like(x[:, :n], np.nan), x[:, :-n]], 1)

        return {
            "rollingMean": lambda x, axis, window: bn.move_mean(x, window),
            "rollingStd": lambda x, axis, window: bn.move_std(x, window, ddof=1),
            "rollingMax": lambda x, axis, window: bn.move_max(x, window),
            "rank": lambda x, axis: bn.rankdata(x, 1),
            "shift": shift,
            "where": lambda condition, a, b: np.where(condition, np.float64(a), b),
            "mean": lambda x, axis, skipNaN: bn.nanmean(x, 1),
            "std": lambda x, axis, skipNaN: bn.nanstd(x, 1, ddof=1),
        }

    def compile(self, graph: Callable) -> Callable:
        def run_block(block: Array) -> Array:
            return graph(np.ascontiguousarray(block))[0]

        def run(prices: Array) -> list[list[Array]]:
            rows = np.atleast_2d(prices.T if self.axis == 0 else prices)
            return [list(self.pool.map(run_block, np.split(rows, range(self.BLOCK, len(rows), self.BLOCK))))]

        return run

    def pick(self, blocks: list[Array], positions: list[int]) -> list[float]:
        return self.pick_by_series(np.concatenate(blocks), positions)


class NumPyOnThreads(Bottleneck):
    def __init__(self, threads: int) -> None:
        SeriesPeer.__init__(self, threads)
        self.pool = ThreadPoolExecutor(threads)
        self.description = f"NumPy {np.__version__}, its series split over {threads} threads"

    def vocabulary(self) -> dict[str, Callable]:
        return {"quantile": lambda x, q, axis: np.quantile(x, q, 1)}


class Pandas(SeriesPeer):
    def __init__(self, threads: int) -> None:
        import pandas

        super().__init__(threads)
        self.pd = pandas
        self.description = f"pandas {pandas.__version__}, a column for each series; it has one thread"

    def upload(self, array: Array) -> Array:
        return self.pd.DataFrame(array if self.axis == 0 else array.T, copy=False)

    def vocabulary(self) -> dict[str, Callable]:
        return {
            "rollingMean": lambda x, axis, window: x.rolling(window).mean(),
            "rollingStd": lambda x, axis, window: x.rolling(window).std(),
            "rollingMax": lambda x, axis, window: x.rolling(window).max(),
            "ewmMean": lambda x, axis, span: x.ewm(span=span).mean(),
            "shift": lambda x, axis, n: x.shift(n),
            "where": lambda condition, a, b: self.pd.DataFrame(np.where(condition, a, b), copy=False),
            "mean": lambda x, axis, skipNaN: x.mean(skipna=skipNaN),
            "std": lambda x, axis, skipNaN: x.std(skipna=skipNaN),
        }

    def translate(self, task: dict) -> Callable[..., list[Array]]:
        name = task["name"]
        if name.startswith("monthly-"):
            months = self.pd.Categorical(np.arange(self.shape[0]) // 21)
            return lambda panel: [panel.groupby(months, observed=False).agg(name.removeprefix("monthly-"))]
        if not name.endswith("-by"):
            return super().translate(task)
        days, count = self.shape
        tickers = self.pd.Categorical.from_codes(np.tile(np.arange(count), days), range(count))

        def by_ticker(panel: Array) -> list[Array]:
            price = self.pd.Series(panel.to_numpy().reshape(-1), copy=False)
            groups = price.groupby(tickers, observed=False)
            return [groups.median() if name == "median-by" else price / groups.cummax() - 1]

        return by_ticker

    def pick(self, result: Array, positions: list[int]) -> list[float]:
        return self.pick_by_series(result.to_numpy().T, positions)


class Polars(Pandas):
    # It has page faults on every call, however warm it is.
    most_takes = 1

    def __init__(self, threads: int) -> None:
        import polars

        SeriesPeer.__init__(self, threads)
        self.pl = polars
        self.description = (
            f"Polars {polars.__version__}, one lazy query, {polars.thread_pool_size()} threads;"
            " it stores each series as a column whatever the layout"
        )

    def upload(self, array: Array) -> Array:
        return self.pl.DataFrame(list(np.ascontiguousarray(np.atleast_2d(array.T if self.axis == 0 else array))))

    def vocabulary(self) -> dict[str, Callable]:
        """Where the others have NaN it has null, which its reductions leave out."""
        return {
            "rollingMean": lambda x, axis, window: x.rolling_mean(window),
            "rollingStd": lambda x, axis, window: x.rolling_std(window),
            "rollingMax": lambda x, axis, window: x.rolling_max(window),
            "ewmMean": lambda x, axis, span: x.ewm_mean(span=span),
            "shift": lambda x, axis, n: x.shift(n),
            "where": lambda condition, a, b: self.pl.when(condition).then(a).otherwise(b),
            "mean": lambda x, axis, skipNaN: x.mean(),
            "std": lambda x, axis, skipNaN: x.std(),
        }

    def compile(self, graph: Callable) -> Callable:
        (query,) = graph(self.pl.all())
        return lambda frame: [frame.lazy().select(query.name.keep()).collect()]


SERIES_PEERS = {
    "numba": Numba,
    "bottleneck": Bottleneck,
    "numpy.threads": NumPyOnThreads,
    "pandas": Pandas,
    "polars": Polars,
}
