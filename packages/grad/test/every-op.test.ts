import { reference } from "@opfuse/backend-reference";
import { isFloat } from "@opfuse/core/internal";
import { builtins } from "@opfuse/ops";
import { expect, test } from "vitest";
import { conformanceCases, runConformance } from "../../conformance/src/index.ts";
import { checkGradients } from "../../conformance/src/internal.ts";
import { ENGINES, open, primitivesOnly } from "../../ops/test/engines.ts";

const isGradient = (name) => /^pullback\(|^pitfall: (gradient|second derivative)/.test(name);

/** These give no floats, or take none. */
const WITHOUT_GRADIENT = new Set(
  `all allclose any arange argmax argmin argsort bincount eq equal full ge gt histogram isfinite isinf isnan le
  logicalAnd logicalNot logicalOr lt ne rand randint randn searchsorted`.split(/\s+/),
);

test("every float op has a gradient case; if not, add it to the conformance suite's gradient_batches.py", () => {
  const tested = new Set(conformanceCases.map(({ name }) => /^pullback\((\w+)/.exec(name)?.[1]));
  const ofFloats = builtins
    .list()
    .filter(({ name, dtypes }) => dtypes.some(isFloat) && !WITHOUT_GRADIENT.has(name));
  expect(ofFloats.map(({ name }) => name).filter((name) => !tested.has(name))).toEqual([]);
});

// The fallback is for the bit ops of quantile, which have no body.
const onPrimitives = await open({ backend: primitivesOnly, fallback: reference() });

test("PyTorch's gradients, on a backend that knows only the primitives", async () => {
  const { passed, failed, skipped } = await runConformance(onPrimitives, { filter: isGradient });
  expect([failed, skipped]).toEqual([[], []]);
  expect(passed).toBeGreaterThan(200);
});

test("random graphs agree with central differences, to the second derivative", async () => {
  const coverage = await checkGradients(ENGINES.reference, { runs: 60, seed: 19, largeShare: 0 });
  expect(coverage.size).toBeGreaterThan(80);
});
