import { expect } from "vitest";
import { tensor } from "../../packages/core/src/index.ts";
import { add, defineOp, defineScan, exp, mul } from "../../packages/ops/src/index.ts";

const marks = { summary: "canary summary", options: { canary_option: ['*/ canary_value "'] } };
const map = defineOp({
  ...marks,
  name: "canary_op",
  operands: ["canary_operand"],
  body: (x) => mul(exp(x), x),
});
const scan = defineScan({
  ...marks,
  name: "canary_scan",
  identity: [0],
  combine: ([a], [b]) => [add(a, b)],
  finish: ([total]) => ({ canary_result: total }),
});

/** The generated code, which `isCode` recognises, has none of a user's names or option values in it. */
export function expectNoUserText(executor, isCode, { scans = true } = {}) {
  const mapped = map(tensor([1, 2]));
  const [{ source }] = executor.explain({ canary_key: scans ? scan(mapped, 0) : mapped }).kernels;
  expect(source).toMatch(isCode);
  expect(source).not.toMatch(/canary/);
}
