import { inputsOf, postOrder, sizeOf, sourceOf } from "@opfuse/core/internal";
import {
  add,
  cumprod,
  ewmVariance,
  full,
  logcumsumexp,
  mul,
  rollingMax,
  rollingStd,
  select,
  sum,
} from "@opfuse/ops";
import { expect, test } from "vitest";
import { grad } from "../src/index.ts";
import { expectClose, float64, valuesOf } from "./support.ts";

/** The elements that all the nodes behind `root` compute. */
function workOf(root) {
  const seen = new Set();
  postOrder(
    [root],
    inputsOf,
    (x) => seen.has(x),
    (x) => seen.add(x),
  );
  const computed = [...seen].filter((x) => sourceOf(x).call?.op.kind !== "view");
  return computed.reduce((total, { shape }) => total + sizeOf(shape), 0);
}

test.each(
  Object.entries({
    cumprod: (x) => cumprod(x, 0),
    logcumsumexp: (x) => logcumsumexp(x, 0),
    ewmVariance: (x) => ewmVariance(x, 0, { span: 9 }),
    rollingMax: (x) => rollingMax(x, 0, x.shape[0] / 4),
    rollingStd: (x) => rollingStd(x, 0, x.shape[0] / 4),
    "a loop that selects each element": (x) =>
      Array.from({ length: x.shape[0] }, (_, t) => select(x, 0, t)).reduce((so, next) =>
        add(mul(so, next), next),
      ),
  }),
)("the gradient of %s takes work in proportion to the length", (_, f) => {
  const [short, long] = [100, 1000].map((length) => {
    const x = full([length], 1);
    return workOf(grad(sum(f(x)), x));
  });
  expect(long / short).toBeLessThan(10.5);
});

test("a chain of 100,000 nodes does not overflow the stack", async () => {
  const x = float64([1]);
  let y = x;
  for (let step = 1; step <= 100_000; step++) y = add(y, step % 1000 === 0 ? mul(x, step) : 1);
  expectClose(await valuesOf(grad(y, x)), [1 + 1000 * 5050]);
});
