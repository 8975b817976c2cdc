// Arguments for the ops that sort, search, scatter and multiply.
import { type Context, lengthOf, someIndices, type Variable } from "./context.js";
import { someGroups, tamed } from "./folds.js";

const sortArguments = ({ dice, x, dim }: Context): unknown[] => [x, dim, { descending: dice.chance(0.4) }];

/** Within the size that the tolerances allow to cancel. */
const small = ({ x, add }: Context): Variable => add("clamp", x, x.dtype.startsWith("u") ? 0 : -4, 4);

function reducing(context: Context, options: object = {}): unknown[] {
  const { dice, dim } = context;
  const by = someGroups(context);
  const axis = by || dice.chance(0.8) ? dim : undefined;
  return [axis, { ...options, keepDims: dice.chance(0.5), skipNaN: dice.chance(0.5), by }];
}

/** Few targets make long sums. */
function scatterArguments(context: Context, x: Variable): unknown[] {
  const { dice, dim, add } = context;
  const targets = Math.min(lengthOf(context), dice.pick([2, Infinity]));
  return [x, dim, someIndices(context, targets, x.shape), dice.chance(0.2) ? 1 : add("flip", x, dim)];
}

/** The reference takes time in proportion to the rows of the second operand too. */
function matmulArguments(context: Context): unknown[] {
  const { dice, add } = context;
  const a = small(context);
  if (a.shape.length < 2) return [a, a];
  const rows = dice.chance(0.4) && a.shape.length > 2 ? add("select", a, 0, 0) : a;
  return [a, add("transpose", add("slice", rows, -2, { stop: dice.pick([1, 2, 5, 19]) }), -1, -2)];
}

export const ROUTINE_ARGUMENTS: Readonly<Record<string, (context: Context) => unknown[]>> = {
  sort: sortArguments,
  argsort: sortArguments,
  topk(context) {
    const { dice, x, dim } = context;
    return [
      x,
      Math.min(dice.pick([1, 2, 5, 50, 3000]), lengthOf(context)),
      dim,
      { largest: dice.chance(0.6) },
    ];
  },
  quantile(context) {
    const { dice } = context;
    const interpolation = dice.pick(["linear", "linear", "lower", "higher", "nearest", "midpoint"]);
    return [
      small(context),
      dice.pick([0, 0.05, 0.29, 1, [0.9, 0.25]]),
      ...reducing(context, { interpolation }),
    ];
  },
  median: (context) => [small(context), ...reducing(context)],
  rank: ({ dice, dtypes, x, dim }) => [
    x,
    dim,
    {
      method: dice.pick(["average", "min", "max", "first", "dense"]),
      descending: dice.chance(0.4),
      dtype: dice.pick([undefined, ...dtypes.filter((dtype) => dtype === "float32" || dtype === "float64")]),
    },
  ],
  searchsorted({ dice, x, partner, add }) {
    const values = dice.pick([x, partner()]);
    const lines = dice.chance(0.5) ? x : add("reshape", x, [-1]);
    return [add("sort", lines, -1), values, { right: dice.chance(0.5) }];
  },
  indexSelect(context) {
    const { dice, x, dim } = context;
    return [x, dim, someIndices(context, lengthOf(context), [dice.pick([1, 3, lengthOf(context)])])];
  },
  scatter: (context) => scatterArguments(context, context.x),
  scatterAdd: (context) => scatterArguments(context, tamed("scatterAdd", context.x, context)),
  bincount(context) {
    const count = context.dice.pick([1, 7, 300]);
    return [someIndices(context, count, context.x.shape), count];
  },
  histogram: ({ dice, x }) => [x, dice.pick([1, 8, 30]), { min: dice.pick([-4, 0, 0.3]), max: 3 }],
  matmul: matmulArguments,
};
