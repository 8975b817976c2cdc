// Arguments for each built-in op. Maps, scans and reductions are handled by kind, so a new one needs nothing here.
import type { DType, Op, Shape } from "@opfuse/core";
import { isFloat, sizeOf } from "@opfuse/core/internal";
import { ENTRIES, type Entry, SUMS } from "../entries.js";
import type { Dice } from "./dice.js";

/** A value of the graph, which serves as an argument that refers to it. */
export interface Variable {
  readonly input: string;
  readonly dtype: DType;
  readonly shape: Shape;
}

export interface Context {
  readonly dice: Dice;
  readonly dtypes: readonly DType[];
  /** The main operand. */
  readonly x: Variable;
  /** An axis of `x`. It is mostly the same throughout a graph, so that scans and reductions can fuse. */
  readonly dim: number;
  /** A value whose shape broadcasts with that of `x`. */
  partner(): Variable;
  /** Adds a call that prepares an argument. */
  add(op: string, ...args: unknown[]): Variable;
}

/** Every float dtype holds these exactly. */
const NUMBERS = [0, 1, -1, 2, 3, 100, 0.5, -2.5, Infinity, Number.NaN];

const axesOf = ({ shape }: Variable): number[] => [...shape.keys()];
const lengthOf = ({ x, dim }: Context): number => x.shape.at(dim) ?? 1;

/** Whether a long sum or product overflows on the way depends on its order, which a backend may choose. */
function tamed(name: string, context: Context): Variable {
  const { x, add } = context;
  if (!isFloat(x.dtype)) return x;
  if (name !== "cumprod") return SUMS.includes(name) ? add("clamp", x, -1024, 1024) : x;
  return add("add", add("mul", add("clamp", x, -1, 1), 2 ** -Math.ceil(Math.log2(lengthOf(context) + 1))), 1);
}

const someEntry = (name: string, dice: Dice): Entry => dice.pick(ENTRIES.filter(({ op }) => op === name));

function mapArguments(name: string, { dice, x, partner }: Context): unknown[] {
  const { arity, options } = someEntry(name, dice);
  const others = Array.from({ length: arity - 1 }, () =>
    dice.chance(0.25) ? dice.pick(NUMBERS) : partner(),
  );
  return [...dice.shuffled([x, ...others]), ...(options ? [options] : [])];
}

function reductionArguments(name: string, context: Context): unknown[] {
  const { dice, x, dim } = context;
  const list = name.startsWith("arg") ? dim : axesOf(x).filter(() => dice.chance(0.6));
  return [tamed(name, context), dice.pick([dim, dim, list, undefined]), { keepDims: dice.chance(0.6) }];
}

function gatherArguments(context: Context): unknown[] {
  const { dice, x, dim, add, dtypes } = context;
  const dtype = dice.pick(dtypes.filter((each) => each === "int32" || each === "int64"));
  const positions = add(
    "cast",
    add("mul", add("abs", add("cast", x, "float32")), lengthOf(context) / 4),
    dtype,
  );
  return [x, dim, add("clamp", positions, 0, lengthOf(context) - 1)];
}

function reshapeArguments({ dice, x }: Context): unknown[] {
  return [x, dice.pick([[-1], [1, ...x.shape], x.shape.toReversed(), [sizeOf(x.shape.slice(0, -1)), -1]])];
}

const BY_NAME: Readonly<Record<string, (context: Context) => unknown[]>> = {
  cast: ({ dice, x, dtypes }) => [x, dice.pick(dtypes)],
  where: ({ x, partner, add }) => [add("lt", x, 1), x, partner()],
  full: ({ dice, x }) => [x.shape, dice.below(3), { dtype: x.dtype }],
  arange: ({ x }) => [x.shape.at(-1) ?? 1, { dtype: x.dtype }],
  equal: ({ dice, x, partner }) => [x, dice.pick([x, partner()])],
  // With these the allowance is exact, so it does not matter how a backend rounds it.
  allclose: ({ dice, x, partner }) => [x, partner(), { rtol: 0.5, atol: 0, equalNan: dice.chance(0.5) }],
  gather: gatherArguments,
  concat: ({ dice, x, dim, partner }) => [[x, dice.pick([x, partner()])], dim],
  reshape: reshapeArguments,
  transpose: ({ dice, x, dim }) => [x, dim, dice.below(x.shape.length)],
  permute: ({ dice, x }) => [x, dice.shuffled(axesOf(x))],
  slice: ({ dice, x, dim }) => [
    x,
    dim,
    { start: dice.pick([0, 1, 3, -2]), stop: dice.pick([-1, 2 ** 30]), step: dice.pick([1, 1, 2, 3]) },
  ],
  flip: ({ x, dim }) => [x, dim],
  broadcastTo: ({ dice, x }) => [
    x,
    [...dice.pick([[], [2]]), ...x.shape.map((size) => (size === 1 ? 3 : size))],
  ],
};

export function argumentsFor({ name, kind }: Op, context: Context): unknown[] {
  if (name in BY_NAME) return BY_NAME[name](context);
  if (kind === "map") return mapArguments(name, context);
  if (kind === "reduce") return reductionArguments(name, context);
  const { dice, dim } = context;
  return [tamed(name, context), dim, { ...someEntry(name, dice).options, reverse: dice.chance(0.25) }];
}
