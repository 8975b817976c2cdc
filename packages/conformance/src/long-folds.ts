// Scans and reductions at sizes that cross the edges of vectors, tiles and threads' shares.
import type { DType, HostTensor, Shape } from "@opfuse/core";
import { show, sizeOf } from "@opfuse/core/internal";
import { batchCases } from "./batch.js";
import type { ConformanceCase } from "./case.js";
import { tensorOf } from "./compare.js";
import type { Call, Parts } from "./expression.js";
import { noise } from "./noise.js";
import { referenceResults } from "./oracle.js";

interface Sweep {
  readonly shape: Shape;
  readonly dim: number;
  readonly reverse?: boolean;
}

const RAGGED: readonly Sweep[] = [
  ...[15, 16, 17, 65, 257].map((length) => ({ shape: [3, length], dim: 1, reverse: length === 17 })),
  { shape: [2, 4099], dim: 1, reverse: true },
  { shape: [3, 67, 19], dim: 1 },
];

const LONG: readonly Sweep[] = [
  { shape: [70_001], dim: 0 },
  { shape: [2, 33_001], dim: 1, reverse: true },
  { shape: [22_003, 3], dim: 0 },
  { shape: [22_003, 3], dim: 1 },
  { shape: [131, 517], dim: 0, reverse: true },
];

/** Each with a window. The reference takes time in proportion to both. */
const SERIES: readonly (readonly [Sweep, number])[] = [
  [{ shape: [19, 131], dim: 1, reverse: false }, 17],
  [{ shape: [131, 19], dim: 0, reverse: true }, 32],
  [{ shape: [40_001], dim: 0, reverse: false }, 5],
  [{ shape: [1, 643], dim: 1, reverse: false }, 270],
];

function inputsFor({ shape, reverse }: Sweep, dtype: DType): Parts<HostTensor> {
  const size = sizeOf(shape);
  // The spread widens along the sweep, so that new extremes and ties keep coming to its end.
  const spread = (index: number): number => 3 + (40 * (reverse ? size - index : index)) / size;
  return {
    x: tensorOf({ dtype, shape, at: (index) => Math.round((2 * noise(index) - 1) * spread(index)) }),
    signs: tensorOf({ dtype, shape, at: (index) => (noise(index) < 0.5 ? -1 : 1) }),
    rare: tensorOf({ dtype, shape, at: (index) => Number(index === size - 2) }),
  };
}

function callsFor({ dim, reverse }: Sweep): Call[][] {
  const along =
    (input: string, ...options: object[]) =>
    (op: string): Call => ({ op, args: [{ input }, dim, ...options] });
  const direction = reverse ? [{ reverse }] : [];
  return [
    [
      ...["cummax", "cummin", "cumsum", "logcumsumexp"].map(along("x", ...direction)),
      along("signs", ...direction)("cumprod"),
    ],
    [
      ...["sum", "mean", "logsumexp", "amax", "amin", "argmax", "argmin", "all"].map(along("x")),
      along("rare")("any"),
    ],
  ];
}

function casesFor(dtype: DType, sweep: Sweep): ConformanceCase[] {
  const trial = { inputs: () => inputsFor(sweep, dtype), expected: referenceResults };
  return callsFor(sweep).flatMap((calls) => batchCases(`${dtype} ${show(sweep.shape)}`, calls, [trial]));
}

/** Segments and gaps that are shorter than a vector, and longer than a tile. */
function seriesFor({ shape }: Sweep): Parts<HostTensor> {
  const size = sizeOf(shape);
  const isGap = (index: number): boolean => noise(index, 1) < 0.01 || Math.abs(index / size - 0.7) < 0.1;
  const series = (seed: number, hasGaps = true): HostTensor =>
    tensorOf({
      dtype: "float32",
      shape,
      at: (index) => (hasGaps && isGap(index) ? NaN : Math.round(16 * noise(index, seed)) / 4),
    });
  const starts = tensorOf({
    dtype: "bool",
    shape,
    at: (index) => Number(index < size / 3 && noise(index) < 0.02),
  });
  return { x: series(2), y: series(3), full: series(4, false), starts };
}

function seriesCasesFor(sweep: Sweep, window: number): ConformanceCase[] {
  const { shape, dim, reverse } = sweep;
  const [x, y, full, starts] = ["x", "y", "full", "starts"].map((input) => ({ input }));
  const call = (op: string, ...args: unknown[]): Call => ({ op, args });
  const batches = [
    [
      call("cumsum", x, dim, { reverse, skipNaN: true, starts }),
      call("latestAbove", x, y, dim, { reverse, starts }),
      call("linearRecurrence", 0.5, x, dim, { reverse, skipNaN: true }),
      call("ewmMean", x, dim, { alpha: 0.125, starts }),
    ],
    [
      call("rollingMean", x, dim, window, { minCount: 2 }),
      call("rollingStd", x, dim, window, { minCount: 2 }),
      call("rollingFirstAbove", x, y, dim, window, { minCount: 1, starts }),
      call("shift", x, dim, reverse ? -window : window),
    ],
    [call("variance", x, dim, { skipNaN: true }), call("argmax", x, dim, { skipNaN: true })],
    [call("softmax", full, dim)],
  ];
  const trial = { inputs: () => seriesFor(sweep), expected: referenceResults };
  return batches.flatMap((calls) => batchCases(`float32 ${show(shape)} with gaps`, calls, [trial]));
}

export const longFoldCases: readonly ConformanceCase[] = [
  ...(["float32", "float64", "bfloat16", "int32"] as const).flatMap((dtype) =>
    RAGGED.flatMap((sweep) => casesFor(dtype, sweep)),
  ),
  ...LONG.flatMap((sweep) => casesFor("float32", sweep)),
  ...SERIES.flatMap(([sweep, window]) => seriesCasesFor(sweep, window)),
];
