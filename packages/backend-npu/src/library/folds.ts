// Scans, reductions and arange as CANN operators. A node's axes are counted from the front, as Cummax needs.
import type { Attrs, Op } from "@opfuse/core";
import { integerRange, isFloat, sizeOf } from "@opfuse/core/internal";
import {
  all,
  amax,
  amin,
  any,
  arange,
  argmax,
  argmin,
  cummax,
  cummin,
  cumprod,
  cumsum,
  equal,
  mean,
  sum,
} from "@opfuse/ops";
import { constant, type View } from "../commands.js";
import { broadcast, type CommandBuilder } from "./builder.js";
import { inFloat32, type LibraryRule, subtract } from "./maps.js";

type FoldRule = (
  b: CommandBuilder,
  inputs: readonly View[],
  outputs: readonly View[],
  attrs: Attrs,
) => unknown;

const single =
  (rule: LibraryRule): FoldRule =>
  (b, inputs, [out], attrs) =>
    rule(b, inputs, out, attrs);

/** CANN scans only forward. A second output holds positions, which count from the other end after a flip. */
const eitherWay =
  (forward: FoldRule): FoldRule =>
  (b, [x], outputs, attrs) => {
    const { dim = 0, reverse } = attrs;
    if (!reverse) return forward(b, [x], outputs, attrs);
    const flipped = outputs.map(({ dtype }) => b.temporary(dtype));
    forward(b, [b.flip(x, [dim])], flipped, attrs);
    const [values, indices] = flipped;
    if (indices)
      b.flip(
        subtract(b, constant(x.shape[dim] - 1, indices.dtype), indices, indices.dtype),
        [dim],
        outputs[1],
      );
    return b.flip(values, [dim], outputs[0]);
  };

/** Reverses the order of a dtype's values exactly, and undoes itself. */
function mirror(b: CommandBuilder, x: View, out = b.temporary(x.dtype)): View {
  if (isFloat(x.dtype)) return b.map("Neg", [x], out);
  if (x.dtype === "bool") return b.map("EqTensor", [x, constant(0, "bool")], out);
  const [min, max] = integerRange(x.dtype).map(BigInt);
  return subtract(b, constant(Number(min + max), x.dtype), x, out);
}

const runningMaximum: FoldRule = (b, [x], [values, indices], { dim = 0 }) =>
  b.call("Cummax", x, dim, values, indices);

/** CANN's Cummin is another kernel, whose rules for ties and NaN are not known. */
const runningMinimum: FoldRule = (b, [x], [values, indices], attrs) => {
  const mirrored = b.temporary(x.dtype);
  runningMaximum(b, [mirror(b, x)], [mirrored, indices], attrs);
  return mirror(b, mirrored, values);
};

const runningSum: LibraryRule = (b, [x], out, { dim = 0 }) => b.call("Cumsum", x, dim, out.dtype, out);

const runningProduct: LibraryRule = (b, [x], out, { dim = 0 }) =>
  b.call("Cumprod", x, constant(dim, "int64"), out.dtype, out);

const total: LibraryRule = (b, [x], out, { dims = [] }) => b.call("ReduceSum", x, dims, true, out.dtype, out);

const average: LibraryRule = (b, args, out, attrs) => {
  const count = constant(sizeOf(b.shape) / sizeOf(out.shape), out.dtype);
  return b.map("Div", [total(b, args, b.temporary(out.dtype, out.shape), attrs), count], out);
};

const extreme =
  (operator: "Amax" | "Amin"): LibraryRule =>
  (b, [x], out, { dims = [] }) =>
    b.call(operator, x, dims, true, out);

/** Writes 0, 1, … to the contiguous int32 elements of `out`. */
function countUp(b: CommandBuilder, out: View): View {
  const one = constant(1, "int32");
  const shape = [sizeOf(out.shape)];
  const fromOne = runningSum(b, [b.tensor(one, shape)], b.temporary("int32", shape), {});
  subtract(b, fromOne, one, flat(out));
  return out;
}

const flat = (view: View): View => ({ ...view, shape: [sizeOf(view.shape)], strides: [1] });

/** The least position at which an element is the extreme, or is NaN, in which case so is the extreme. */
const positionOf =
  (operator: "Amax" | "Amin"): FoldRule =>
  (b, [x], [out], { dims = [] }) => {
    const folded = x.shape.map((size, dim) => (dims.includes(dim) ? size : 1));
    const positions = broadcast(countUp(b, b.temporary("int32", folded)), x.shape);
    const best = broadcast(b.call(operator, x, dims, true, b.temporary(x.dtype, out.shape)), x.shape);
    const past = constant(sizeOf(folded), "int32");
    const ofBest = b.map("SWhere", [b.map("EqTensor", [x, best], "bool"), positions, past], "int32");
    const candidates = b.map("SWhere", [b.map("EqTensor", [x, x], "bool"), ofBest, positions], "int32");
    return b.call("Amin", candidates, dims, true, out);
  };

/** Equal may time out on a long tensor whose last axes are short, so it only ever sees one axis. */
const allEqual: FoldRule = (b, inputs, [out]) =>
  b.call("Equal", ...inputs.map((x) => flat(b.contiguous(x))), flat(out));

export const FOLD_RULES: ReadonlyMap<Op, FoldRule> = new Map<Op, FoldRule>([
  [cummax.op, eitherWay(runningMaximum)],
  [cummin.op, eitherWay(runningMinimum)],
  [cumsum.op, eitherWay(single(inFloat32(runningSum)))],
  [cumprod.op, eitherWay(single(inFloat32(runningProduct)))],
  [equal.op, allEqual],
  [sum.op, single(inFloat32(total))],
  [mean.op, single(inFloat32(average))],
  [amax.op, single(extreme("Amax"))],
  [amin.op, single(extreme("Amin"))],
  [any.op, single(extreme("Amax"))],
  [all.op, single(extreme("Amin"))],
  [argmax.op, positionOf("Amax")],
  [argmin.op, positionOf("Amin")],
  [arange.op, (b, _, [out]) => countUp(b, out)],
]);
