// Ops and attributes that are newer than the backend must be refused, so that their bodies or the fallback run.
import type { Attrs, Op } from "@opfuse/core";
import { createOp } from "@opfuse/core/internal";
import { add, cummax, cumsum, exp, gather, logsumexp, sum, xlogy } from "@opfuse/ops";
import { expect, onTestFinished, test } from "vitest";
import { npu } from "../src/index.js";
import { useStandin } from "./standin.js";

useStandin();

const values = (...dtypes: ("float32" | "int32")[]) => dtypes.map((dtype) => ({ dtype, shape: [1] }));
const [F, I] = ["float32", "int32"] as const;

const KNOWN = [
  { op: exp.op, attrs: { precision: "high" }, inputs: values(F), outputs: values(F) },
  { op: add.op, attrs: {}, inputs: values(F, F), outputs: values(F) },
  { op: xlogy.op, attrs: {}, inputs: values(F, F), outputs: values(F) },
  { op: cumsum.op, attrs: { dim: 0, reverse: true }, inputs: values(F), outputs: values(F) },
  { op: cummax.op, attrs: { dim: 0, indexDtype: "int32" }, inputs: values(F), outputs: values(F, I) },
  { op: sum.op, attrs: { dims: [0] }, inputs: values(F), outputs: values(F) },
  { op: logsumexp.op, attrs: { dims: [0] }, inputs: values(F), outputs: values(F) },
  { op: gather.op, attrs: { dim: 0 }, inputs: values(F, I), outputs: values(F) },
];

test("an op is known by its identity or its primitive, and only with attributes that are known", async () => {
  const backend = await npu().open();
  onTestFinished(() => backend.dispose());
  for (const node of KNOWN) {
    const withOp = (fields: Partial<Op>) =>
      backend.supports({ ...node, op: createOp({ ...node.op, ...fields }) });
    const withAttrs = (attrs: Attrs) => backend.supports({ ...node, attrs: { ...node.attrs, ...attrs } });
    expect(
      {
        itself: backend.supports(node),
        namesake: withOp({ primitive: undefined }),
        newPrimitive: withOp({ primitive: "bitcast" }),
        newAttribute: withAttrs({ skipNaN: true }),
        newChoice: withAttrs({ precision: "exact" }),
      },
      node.op.name,
    ).toEqual({ itself: true, namesake: false, newPrimitive: false, newAttribute: false, newChoice: false });
  }
});
