// Each part of a concat is written by the kernel that computes it. Where the rows are short, each of those would go over
// all of the result's memory. A routine joins such parts in one pass, which is worth storing them first.
import { bytesPerElement, type OpDefinition, sizeOf } from "@opfuse/core/internal";
import { applyOne, reshaped } from "../../definitions/structural.js";
import { routineOp } from "../routines/routine.js";

/** Fewer stay in the cache, and a decomposition takes long to plan for each new size. */
const MANY_ELEMENTS = 1 << 18;
/** On average over the parts. */
const SHORT_ROW = 32;
const MOST_PARTS = 64;
/** Parts whose rows are whole cache lines share none, so each goes over its own memory alone. */
const LINE_BYTES = 64;

const interleaveOp = routineOp("interleave", { name: "concat", signature: "", summary: "" });

export const INTERLEAVING: Pick<OpDefinition, "decompose" | "prefersDecomposition"> = {
  decompose(parts, { dim }, _, [{ dtype, shape }]) {
    const rows = sizeOf(shape.slice(0, dim));
    const tables = parts.map((part) => reshaped(part, [rows, sizeOf(part.shape) / rows]));
    return [reshaped(applyOne(interleaveOp, tables, { dim: 1 }, dtype, [rows, sizeOf(shape) / rows]), shape)];
  },
  prefersDecomposition({ inputs, outputs: [{ dtype, shape }], attrs: { dim } }, { routines }) {
    const unit = bytesPerElement(dtype);
    return (
      routines?.includes("interleave") === true &&
      unit >= 4 &&
      sizeOf(shape) >= MANY_ELEMENTS &&
      inputs.length > 1 &&
      inputs.length <= MOST_PARTS &&
      sizeOf(shape.slice(dim)) <= SHORT_ROW * inputs.length &&
      inputs.some((part) => (sizeOf(part.shape.slice(dim)) * unit) % LINE_BYTES !== 0)
    );
  },
};
