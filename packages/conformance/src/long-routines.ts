// Routines at sizes where they change method or use threads, on the patterns that trouble sorts.
import type { HostTensor, Shape } from "@opfuse/core";
import { show, sizeOf } from "@opfuse/core/internal";
import { batchCases } from "./batch.js";
import type { ConformanceCase } from "./case.js";
import { tensorOf } from "./compare.js";
import type { Call, Parts } from "./expression.js";
import { noise } from "./noise.js";
import { referenceResults } from "./oracle.js";

/** An element, from how far along its line it is and from its own noise. */
const PATTERNS: Readonly<Record<string, (share: number, random: number) => number>> = {
  random: (_, random) => 8 * random - 4,
  sorted: (share) => share,
  reversed: (share) => -share,
  constant: () => 1.5,
  "few-valued": (_, random) => [0, -0, 2, Number.NaN, -3][Math.floor(5 * random)],
  "organ-pipe": (share) => Math.min(share, 1 - share),
};

const LINES: readonly (readonly [Shape, number])[] = [
  [[20_011], 0],
  [[331, 17], 1],
  [[259, 19], 0],
];

const [x, a, b, index] = ["x", "a", "b", "index"].map((input) => ({ input }));
const call = (op: string, ...args: unknown[]): Call => ({ op, args });
const floats = (shape: Shape, at: (index: number) => number): HostTensor =>
  tensorOf({ dtype: "float32", shape, at });

function casesOf(name: string, calls: readonly Call[], inputs: () => Parts<HostTensor>): ConformanceCase[] {
  return batchCases(`float32 ${name}`, calls, [{ inputs, expected: referenceResults }]);
}

function orderCases([shape, dim]: readonly [Shape, number]): ConformanceCase[] {
  const shareAt = (at: number): number =>
    (Math.floor(at / sizeOf(shape.slice(dim + 1))) % shape[dim]) / shape[dim];
  const calls = [
    call("sort", x, dim),
    call("topk", x, 11, dim),
    call("quantile", x, 0.3, dim, { skipNaN: true }),
    call("rank", x, dim),
  ];
  return Object.entries(PATTERNS).flatMap(([name, element]) =>
    casesOf(`${show(shape)}, ${name}`, calls, () => ({
      x: floats(shape, (at) => element(shareAt(at), noise(at))),
    })),
  );
}

function scatterCases([shape, dim]: readonly [Shape, number]): ConformanceCase[] {
  const calls = ["scatter", "scatterAdd"].map((op) => call(op, x, dim, index, x));
  return casesOf(show(shape), [...calls, call("histogram", x, 37, { min: 0.1, max: 0.9 })], () => ({
    x: floats(shape, noise),
    // A few targets get most of the writes, and some get none.
    index: tensorOf({ dtype: "int32", shape, at: (at) => Math.floor(noise(at, 1) ** 9 * shape[dim]) }),
  }));
}

function productCases([m, k, n]: Shape): ConformanceCase[] {
  const wholeNumbers = (shape: Shape, seed: number): HostTensor =>
    floats(shape, (at) => Math.round(8 * noise(at, seed) - 4));
  return casesOf(`${show([m, k])} and ${show([k, n])}`, [call("matmul", a, b)], () => ({
    a: wholeNumbers([m, k], 0),
    b: wholeNumbers([k, n], 1),
  }));
}

export const longRoutineCases: readonly ConformanceCase[] = [
  ...LINES.flatMap(orderCases),
  ...LINES.flatMap(scatterCases),
  ...[
    [67, 45, 131],
    [3, 1031, 5],
    [261, 3, 33],
  ].flatMap(productCases),
];
