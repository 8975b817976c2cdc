// The worst errors of the float32 functions, against JavaScript's float64 ones.
import { tensor } from "@opfuse/core";
import { div, exp, log, sqrt, xlogy } from "@opfuse/ops";

const POWERS = [
  [1e-3, 88.72283],
  [-1e-3, -87.3],
];
const POSITIVES = [
  [1e-45, 3.4e38],
  [0.5, 0.9999999],
  [1.0000001, 2],
];

const SWEEPS = [
  ["exp", POWERS, exp, Math.exp, (x) => 3 + 2 * Math.abs(x)],
  ["exp, high", POWERS, (x) => exp(x, { precision: "high" }), Math.exp, () => 2],
  ["log", POSITIVES, log, Math.log, () => 3],
  ["xlogy", POSITIVES, (y) => xlogy(0.75, y), (y) => 0.75 * Math.log(y), () => 6],
  ["sqrt", [[1.2e-38, 3.4e38]], sqrt, Math.sqrt, () => 4.5],
  ["div", [[1e-37, 3.4e38]], (x) => div(7, x), (x) => 7 / x, () => 4.5],
];

/** Floats whose bits are evenly spread from those of `from` to those of `to`. */
function spread([from, to], length) {
  const [first, last] = new Uint32Array(Float32Array.of(from, to).buffer);
  const bits = new Uint32Array(length).map((_, n) => first + ((last - first) * n) / (length - 1));
  return new Float32Array(bits.buffer);
}

const ulps = (found, truth) => Math.abs(found - truth) / 2 ** (Math.floor(Math.log2(Math.abs(truth))) - 23);

/** For each function, the input whose error takes the largest share of its bound, of `length` in each range. */
export async function worstErrors(executor, length) {
  const worsts = [];
  for (const [name, ranges, op, truth, boundAt] of SWEEPS) {
    let worst = { name, error: 0, bound: 1 };
    for (const range of ranges) {
      const inputs = spread(range, length);
      const { data } = await executor.evaluate(op(tensor(inputs)));
      inputs.forEach((at, n) => {
        const [error, bound] = [Number.isNaN(data[n]) ? Infinity : ulps(data[n], truth(at)), boundAt(at)];
        if (error / bound > worst.error / worst.bound) worst = { name, at, error, bound };
      });
    }
    worsts.push(worst);
  }
  return worsts;
}
