// Arguments for scans, reductions, windows and weights. An op's signature says which operands and options it takes.
import type { DType, Op } from "@opfuse/core";
import { isFloat, isHalf, sizeOf } from "@opfuse/core/internal";
import { SUMS } from "../entries.js";
import { OPS } from "../expression.js";
import { axesOf, type Context, lengthOf, someEntry, someIndices, type Variable } from "./context.js";

const MOMENTS = /variance|std|correlation/i;
/** Shorter and longer than a vector, and than most rows. */
const WINDOWS = [1, 2, 3, 3, 5, 8, 16, 20, 67, 300];
/** Every float dtype holds their alphas exactly. */
const RATES = [{ alpha: 0.25 }, { alpha: 0.0625 }, { alpha: 1 }, { span: 7 }, { halflife: 1 }];

/** Whether a long sum, product or square overflows on the way depends on its order, which a backend may choose. */
export function tamed(name: string, x: Variable, context: Context): Variable {
  const { add } = context;
  // The offset keeps differences from being so small that their squares underflow.
  if (MOMENTS.test(name)) return add("add", add("clamp", x, -4, 4), 8);
  if (!isFloat(x.dtype)) return x;
  if (!name.endsWith("prod")) return SUMS.includes(name) ? add("clamp", x, -1024, 1024) : x;
  const factors = name === "prod" ? sizeOf(x.shape) : lengthOf(context);
  return add("add", add("mul", add("clamp", x, -1, 1), 2 ** -Math.ceil(Math.log2(factors + 1))), 1);
}

export function foldOperands(name: string, context: Context): (Variable | number)[] {
  const { dice, x, partner, add } = context;
  const first = tamed(name, x, context);
  if (name === "linearRecurrence")
    return [dice.chance(0.4) ? 0.5 : add("mul", add("clamp", partner(), -1, 1), 0.75), first];
  if (!/^\(\w+, \w+, dim/.test(OPS.get(name)?.op.signature ?? "")) return [first];
  return [first, MOMENTS.test(name) || dice.chance(0.75) ? tamed(name, partner(), context) : 1];
}

/** Often none. Otherwise segments that are short, or long. */
export function someStarts({ dice, x, partner, add }: Context): Variable | undefined {
  if (dice.chance(0.65)) return undefined;
  return dice.chance(0.5) ? add("gt", dice.pick([x, partner()]), 3) : add("eq", x, 1);
}

/** Often none. Otherwise few groups, or more than most axes have positions. */
export function someGroups(context: Context): { ids: Variable; count: number } | undefined {
  const { dice } = context;
  if (dice.chance(0.8)) return undefined;
  const count = dice.pick([1, 2, 5, 40]);
  return { ids: someIndices(context, count, [lengthOf(context)]), count };
}

/** Mostly none. Otherwise one of the same kind, and for a float no narrower, so that `tamed` still holds. */
function someTotalDType({ dice, dtypes, x }: Context): DType | undefined {
  const fits = (dtype: DType): boolean =>
    isFloat(x.dtype)
      ? [x.dtype, "float64"].includes(dtype) || (dtype === "float32" && isHalf(x.dtype))
      : !isFloat(dtype) && dtype !== "bool";
  return dice.chance(0.25) ? dice.pick(dtypes.filter(fits)) : undefined;
}

/** The reference takes time in proportion to the size and to the window. */
const someWindow = ({ dice, x }: Context): number =>
  Math.min(dice.pick(WINDOWS), Math.ceil(2 ** 20 / sizeOf(x.shape)));

export function foldArguments({ name, kind, signature }: Op, context: Context): unknown[] {
  const { dice, x, dim } = context;
  const window = signature.includes("window") ? someWindow(context) : undefined;
  const by = someGroups(context);
  const choices: Record<string, () => unknown> = {
    reverse: () => dice.chance(0.25),
    keepDims: () => dice.chance(0.6),
    skipNaN: () => dice.chance(0.3),
    starts: () => someStarts(context),
    by: () => by,
    dtype: () => someTotalDType(context),
    indexDtype: () => dice.pick([undefined, ...context.dtypes.filter((dtype) => dtype === "int64")]),
    minCount: () => dice.pick([undefined, dice.below(1 + (window ?? 4))]),
    correction: () => dice.pick([undefined, 0, 2]),
    adjust: () => dice.chance(0.5),
    ignoreNaN: () => dice.chance(0.5),
  };
  const operands = foldOperands(name, context);
  const taken = Object.entries(choices).filter(([option]) => signature.includes(`${option}?`));
  const options = {
    ...someEntry(name, dice).options,
    ...(signature.includes("alpha") ? dice.pick(RATES) : {}),
    ...Object.fromEntries(taken.map(([option, choose]) => [option, choose()])),
  };
  if (kind !== "reduce") return [...operands, dim, ...(window ? [window] : []), options];
  const list = name.startsWith("arg") ? dim : axesOf(x).filter(() => dice.chance(0.6));
  return [...operands, by ? dim : dice.pick([dim, dim, list, undefined]), options];
}
