import { test } from "vitest";
import { checkFusion } from "../../conformance/src/internal.ts";
import { mock, openMock } from "./mock-backend.ts";

const OPTIONS = { runs: 30, largeShare: 0 };

test.each([
  ["roomy limits", {}, {}, 1],
  ["tight limits, in place", { limits: { operands: 4, cost: 24 }, borrows: true }, {}, 2],
  [
    "a fallback for scans and integers",
    { supports: ({ op, outputs }) => op.kind !== "scan" && !outputs[0].dtype.includes("int") },
    { fallback: mock({ borrows: true }) },
    3,
  ],
])("planning changes no bit of a random graph, with %s", async (_, backend, options, seed) => {
  const [fused, unfused] = [await openMock(backend, options), await openMock({}, { fuse: false })];
  await checkFusion(fused.executor, unfused.executor, { ...OPTIONS, seed });
});
