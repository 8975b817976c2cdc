// The gradients of rolling moments on hard series, against a loop over every window.
import { tensor } from "@opfuse/core";
import { mul, rollingCorrelation, rollingCovariance, rollingStd, rollingVariance, sum } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { seededBelow } from "../../../test/support/seeded.ts";
import { ENGINES } from "../../ops/test/engines.ts";
import { grad } from "../src/index.ts";
import { differences, expectClose, float64, valuesOf } from "./support.ts";

const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);

/** The series are whole numbers, so their differences are exact. */
const centred = (values) => values.map((x) => values.reduce((so, y) => so + (x - y), 0) / values.length);

/** Each with the terms of its slope for one window's `a`, from the deviations. */
const MOMENTS = {
  variance: [(a, _, ...rest) => rollingVariance(a, ...rest), (a) => a.map((x) => [(2 * x) / (a.length - 1)])],
  std: [
    (a, _, ...rest) => rollingStd(a, ...rest),
    (a) => a.map((x) => [x / Math.sqrt(dot(a, a) * (a.length - 1))]),
  ],
  covariance: [rollingCovariance, (_, b) => b.map((y) => [y / (b.length - 1)])],
  correlation: [
    rollingCorrelation,
    (a, b) => {
      const norms = Math.sqrt(dot(a, a) * dot(b, b));
      return a.map((x, at) => [b[at] / norms, (-x * dot(a, b)) / norms / dot(a, a)]);
    },
  ],
};

/** Far from zero, with spikes that dwarf the rest. No two elements are alike. */
const hardSeries = (length, random) =>
  Array.from({ length }, (_, at) => 2 ** 45 + at + length * random(9) + (random(40) === 0 ? 2 ** 42 : 0));

/** For each position, those of its window that count. */
function windowsOf(a, window, { starts, ids }) {
  return a.map((_, end) => {
    const held = [];
    for (let at = end; at >= 0 && held.length < window; at--) {
      if (ids && ids[at] !== ids[end]) continue;
      held.push(at);
      if (starts?.[at]) break;
    }
    return held.filter((at) => !Number.isNaN(a[at]));
  });
}

const optionsOf = ({ starts, ids }) => ({
  ...(starts && { starts: tensor(starts) }),
  ...(ids && { by: { ids: tensor(ids, { dtype: "int32" }), count: 3 } }),
});

describe.each(Object.entries(MOMENTS))("the gradient of a rolling %s", (_, [op, termsOf]) => {
  const cases = Object.keys(ENGINES).flatMap((engine) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((seed) => [engine, seed]),
  );

  test.each(cases)("loses no digits to an offset, a spike or a gap on %s, seed %d", async (engine, seed) => {
    const random = seededBelow(seed);
    const [length, window] = [150 + random(60), 3 + random(25)];
    const drawn = (each) => Array.from({ length }, each);
    const a = hardSeries(length, random).map((x) => (random(50) === 0 ? Number.NaN : x));
    const b = hardSeries(length, random);
    const cuts = {
      starts: seed & 1 && drawn(() => random(45) === 0),
      ids: seed & 2 && drawn(() => random(3)),
    };
    const minCount = seed & 4 ? 2 : undefined;
    const weights = drawn(() => random(9) - 4);

    const [expected, scale] = [drawn(() => 0), drawn(() => 0)];
    for (const [end, held] of windowsOf(a, window, cuts).entries()) {
      if (held.length < (minCount ?? window)) {
        weights[end] = 0;
        continue;
      }
      const slopes = termsOf(...[a, b].map((series) => centred(held.map((at) => series[at]))));
      const largest = Math.max(...slopes.flat().map(Math.abs));
      for (const [place, at] of held.entries()) {
        for (const term of slopes[place]) expected[at] += weights[end] * term;
        scale[at] += Math.abs(weights[end]) * largest;
      }
    }

    const x = float64(a);
    const y = op(x, float64(b), 0, window, { minCount, ...optionsOf(cuts) });
    const found = await valuesOf(grad(sum(mul(y, float64(weights))), x), ENGINES[engine]);
    expect(expected.filter(Boolean).length).toBeGreaterThan(window);
    expect(found.findIndex((value, at) => !(Math.abs(value - expected[at]) <= 1e-13 * scale[at]))).toBe(-1);
  });

  test("has a gradient of its own, across a start", async () => {
    const [a, b] = [
      [1, 4, 2, 8, 5, 7, 3, 9, 6],
      [3, 1, 4, 9, 5, 2, 6, 8, 7],
    ];
    const [weights, direction] = [
      [0, 0, 1, -2, 3, 0, 0, 2, -1],
      [2, -1, 1, 3, -2, 1, 1, -3, 2],
    ];
    const cuts = { starts: a.map((_, at) => at === 5) };
    const slopeAlong = (moved) =>
      windowsOf(moved, 4, cuts).reduce((total, held, end) => {
        if (weights[end] === 0) return total;
        const slopes = termsOf(...[moved, b].map((series) => centred(held.map((at) => series[at]))));
        const sums = slopes.map((terms) => terms.reduce((p, q) => p + q));
        return (
          total +
          weights[end] *
            dot(
              sums,
              held.map((at) => direction[at]),
            )
        );
      }, 0);

    const x = float64(a);
    const y = op(x, float64(b), 0, 4, { minCount: 3, ...optionsOf(cuts) });
    const slope = grad(sum(mul(y, float64(weights))), x);
    expectClose(
      await valuesOf(grad(sum(mul(slope, float64(direction))), x)),
      differences(slopeAlong, a),
      1e-8,
    );
  });
});
