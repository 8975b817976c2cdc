// Pitfalls of windows, weights and long folds. The values come from exact arithmetic.
import { type DType, type Tensor, tensor } from "@opfuse/core";
import {
  broadcastTo,
  cumprod,
  cumsum,
  ewmMean,
  linearRecurrence,
  mean,
  minimum,
  prod,
  rollingMax,
  rollingMean,
  rollingStd,
  slice,
  softmax,
  std,
} from "@opfuse/ops";
import { checkIdentical, expectationOf } from "../compare.js";
import { noise } from "../noise.js";
import {
  allOf,
  beyondTheContract,
  type Check,
  float64,
  gives,
  givesNearly,
  INF,
  inBothWidths,
  NAN,
  repeated,
} from "./expect.js";

const STD_OF_1_2_4_7 = [1.5275252316519468, 2.516611478423583];

const WINDOWS_AND_WEIGHTS = inBothWidths((of, dtype) => {
  const isWide = dtype === "float64";
  const stdOf = (values: number[], expected: number[]): Check =>
    givesNearly("rollingStd", () => rollingStd(of(...values), 0, 3), dtype, [NAN, NAN, ...expected]);
  const ewmOf = (values: number[], options: Parameters<typeof ewmMean>[2], expected: number[]): Check =>
    givesNearly("ewmMean", () => ewmMean(of(...values), 0, options), dtype, expected);
  const [offset, huge] = isWide ? [1e9, 1e200] : [1e7, 1e38];

  return {
    "drift after a huge value leaves": stdOf(
      [3e12, 1, 2, 4, 7],
      [isWide ? 1732050807568.0112 : 1732050838310.7583, ...STD_OF_1_2_4_7],
    ),
    "a flat window is not 0": stdOf([700, 0.1, 0.1, 0.1, 0.1], [404.0874534058191, 0, 0]),
    "a large offset cancels": stdOf(
      [1, 2, 4, 7].map((step) => offset + step),
      STD_OF_1_2_4_7,
    ),
    "Inf outlives its window": givesNearly(
      "rollingMean",
      () => rollingMean(of(1, INF, 3, 5, 7), 0, 2),
      dtype,
      [NAN, INF, INF, 4, 6],
    ),
    "gaps count as values": allOf(
      gives(() => rollingMax(of(5, NAN, 2, 8, 1), 0, 3), dtype, [NAN, NAN, NAN, NAN, 8]),
      gives(() => rollingMax(of(5, NAN, 2, 8, 1), 0, 3, { minCount: 2 }), dtype, [NAN, NAN, 5, 8, 8]),
    ),
    "weights over a gap": allOf(
      ewmOf([8, NAN, 2], { alpha: 0.25 }, [8, 8, 4.16]),
      ewmOf([8, NAN, 2], { alpha: 0.25, adjust: false }, [8, 8, 80 / 13]),
      ewmOf([8, NAN, 2], { alpha: 0.25, adjust: false, ignoreNaN: true }, [8, 8, 6.5]),
      ewmOf([8, NAN, 2], { alpha: 0.5, adjust: false }, [8, 8, 4]),
    ),
    "Inf taken for a gap": ewmOf([1, INF, 3], { alpha: 0.5 }, [1, INF, INF]),
    "compensation turns Inf to NaN": gives(
      () => cumsum(of(INF, 1, 2, 3), 0, { starts: tensor([true, false, true, false]) }),
      dtype,
      [INF, INF, 2, 5],
    ),
    "one value left": gives(() => std(of(NAN, 2, NAN), 0, { skipNaN: true }), dtype, [NAN]),
    "regrouping makes a NaN": beyondTheContract(
      allOf(
        ...[25, 5003].map((length) =>
          gives(
            () => cumprod(zeroThen(length, huge, dtype), 0),
            dtype,
            () => 0,
          ),
        ),
      ),
    ),
    "a zero is lost among huge factors": allOf(
      gives(() => prod(zeroThen(5003, huge, dtype)), dtype, [0]),
      gives(
        () => linearRecurrence(huge, repeated(5003, 0, dtype), 0),
        dtype,
        () => 0,
      ),
    ),
  };
});

function zeroThen(length: number, factor: number, dtype: DType): Tensor {
  return tensor([0, ...new Array(length - 1).fill(factor)], { dtype });
}

export const SERIES: Record<string, Check> = {
  ...WINDOWS_AND_WEIGHTS,
  "a lost normaliser": givesNearly(
    "softmax",
    () => softmax(repeated(4, -1e9), 0),
    "float32",
    () => 0.25,
  ),
  // A regrouped sum may overflow at the last step, which docs/semantics.md lists. Nothing else may change.
  "regrouping makes an Inf": gives(
    () => minimum(cumsum(float64(-1e308, 0, 1e308, 1e308), 0), 1e308),
    "float64",
    [-1e308, -1e308, 0, 1e308],
  ),
  async "a window remembers what left it"(executor) {
    const [window, spoiled] = [20, 150];
    const calm = new Float32Array(1031).map((_, index) => noise(index));
    const wild = calm.map((value, index) => (index < spoiled ? [1e30, INF, NAN, -value][index % 4] : value));
    const [before, after] = [calm, wild].map((values) =>
      slice(rollingStd(tensor(values), 0, window), 0, { start: spoiled + window - 1 }),
    );
    checkIdentical("result", await executor.evaluate(after), expectationOf(await executor.evaluate(before)));
  },
};

export const LARGE_SERIES: Record<string, Check> = {
  "narrow count of the values": givesNearly(
    "mean",
    () => mean(broadcastTo(tensor(1), [2 ** 25]), 0, { skipNaN: true }),
    "float32",
    [1],
  ),
};
