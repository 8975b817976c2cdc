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

export const longFoldCases: readonly ConformanceCase[] = [
  ...(["float32", "float64", "bfloat16", "int32"] as const).flatMap((dtype) =>
    RAGGED.flatMap((sweep) => casesFor(dtype, sweep)),
  ),
  ...LONG.flatMap((sweep) => casesFor("float32", sweep)),
];
