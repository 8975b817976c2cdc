import type { Group } from "@opfuse/core";
import { isContiguous, sizeOf } from "@opfuse/core/internal";
import { type Catalog, ProgramBuilder } from "../library/builder.js";
import { isView, type Program } from "../program.js";
import type { VectorKernel } from "./print.js";

/** A group as one launch. A kernel streams through contiguous memory, so other layouts are copied on the way. */
export function lowerToKernel(catalog: Catalog, group: Group, kernel: VectorKernel): Program {
  const b = new ProgramBuilder(catalog, group);
  const [items, outputs] = [[...b.inputs.values()], [...b.outputs.values()]];
  const inputs = items.filter(isView).map((view) => b.dense(view));
  const written = outputs.map((view) =>
    isContiguous(view.shape, view.strides) ? view : b.temporary(view.dtype),
  );
  const scalars = items.filter((item) => !isView(item));
  b.steps.push({ kernel, args: [...inputs, ...written, ...scalars], length: sizeOf(group.shape) });
  for (const [index, view] of written.entries()) if (view !== outputs[index]) b.convert(view, outputs[index]);
  return b.finish();
}
