import { cummax, equal, type Node, type Primitive, type Shape } from "opfuse";
import type { Elements } from "./memory.js";

type Loop = (inputs: Elements[], outputs: Elements[]) => void;
type Operators = Partial<Record<Primitive, (a: number, b: number, c: number) => number>>;

const ON_ANY_DTYPE: Operators = {
  copy: (a) => a,
  full: (a) => a,
  where: (condition, a, b) => (condition ? a : b),
  maximum: (a, b) => Math.max(a, b),
  minimum: (a, b) => Math.min(a, b),
  eq: (a, b) => Number(a === b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
  logicalAnd: (a, b) => a & b,
  logicalOr: (a, b) => a | b,
  logicalNot: (a) => a ^ 1,
};

/** Integers would have to wrap, and casts to them to saturate, so these are offered for float results only. */
const GIVING_FLOATS: Operators = {
  ...ON_ANY_DTYPE,
  cast: (a) => a,
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
};

const sizeOf = (shape: Shape): number => shape.reduce((size, length) => size * length, 1);

function mapLoop({ op, outputs: [{ dtype, shape }] }: Node): Loop | undefined {
  const operator = op.primitive && (dtype.startsWith("float") ? GIVING_FLOATS : ON_ANY_DTYPE)[op.primitive];
  if (!operator) return undefined;
  return ([a, b, c], [result]) => {
    for (let index = 0, size = sizeOf(shape); index < size; index++)
      result.set(index, operator(a.get(index), b?.get(index), c?.get(index)));
  };
}

function cummaxLoop({ attrs: { dim = 0, reverse }, inputs: [{ shape }] }: Node): Loop {
  const [length, inner] = [shape[dim], sizeOf(shape.slice(dim + 1))];
  return ([x], [values, indices]) => {
    for (let line = 0, lines = sizeOf(shape) / length; line < lines; line++) {
      const start = Math.floor(line / inner) * length * inner + (line % inner);
      let [best, bestAt] = [-Infinity, 0];
      for (let step = 0; step < length; step++) {
        const position = reverse ? length - 1 - step : step;
        const index = start + position * inner;
        const element = x.get(index);
        if (element >= best || Number.isNaN(element)) [best, bestAt] = [element, position];
        values.set(index, best);
        indices.set(index, bestAt);
      }
    }
  };
}

function equalLoop({ inputs: [{ shape }] }: Node): Loop {
  return ([a, b], [answer]) => {
    const size = sizeOf(shape);
    let index = 0;
    while (index < size && a.get(index) === b.get(index)) index++;
    answer.set(0, Number(index === size));
  };
}

/** Undefined refuses the node. The executor then offers a map's body instead, which is how xlogy comes to run. */
export function loopFor(node: Node): Loop | undefined {
  if (node.op === cummax.op) return cummaxLoop(node);
  if (node.op === equal.op) return equalLoop(node);
  return mapLoop(node);
}
