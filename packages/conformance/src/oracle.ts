// Expected values from the reference backend, for inputs too large or too many to record.
import { reference } from "@opfuse/backend-reference";
import type { HostTensor, Tensor } from "@opfuse/core";
import { isFloat } from "@opfuse/core/internal";
import { createExecutor } from "@opfuse/executor";
import { abs, cast } from "@opfuse/ops";
import { type Expectation, expectationOf, readerOf } from "./compare.js";
import { SUMS, toleranceOf } from "./entries.js";
import { build, type Call, mapParts, type Parts } from "./expression.js";
import { isExact } from "./tolerance.js";

/** Inexact ops are computed in float64, so a call's numbers must be exact in its own dtype. */
export async function referenceResults(call: Call, inputs: Parts<HostTensor>): Promise<Parts<Expectation>> {
  const executor = await createExecutor({ backend: reference() });
  try {
    const parts = build(call, inputs);
    const { dtype, shape } = Object.values(parts)[0];
    if (isExact(toleranceOf(call)) || !isFloat(dtype))
      return mapParts(await executor.evaluate(parts), expectationOf);

    const wide = mapParts(inputs, (x): Tensor => cast(cast(x, dtype), "float64"));
    const evaluateOn = (operands: Parts<Tensor>) => executor.evaluate(build(call, operands).result);
    const at = readerOf(await evaluateOn(wide));
    if (!SUMS.includes(call.op)) return { result: { dtype, shape, at } };
    const scaleAt = readerOf(await evaluateOn(mapParts(wide, (x) => abs(x))));
    return { result: { dtype, shape, at, scaleAt } };
  } finally {
    await executor.dispose();
  }
}
