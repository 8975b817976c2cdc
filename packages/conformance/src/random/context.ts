// What the arguments of one step are drawn from.
import type { DType, Shape } from "@opfuse/core";
import { ENTRIES, type Entry } from "../entries.js";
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

export const someEntry = (name: string, dice: Dice): Partial<Entry> =>
  dice.pick(ENTRIES.filter(({ op }) => op === name)) ?? {};

export const axesOf = ({ shape }: Variable): number[] => [...shape.keys()];
export const lengthOf = ({ x, dim }: Context): number => x.shape.at(dim) ?? 1;

/** Whole numbers from 0 to `count - 1`. */
export const someIndices = ({ dice, add }: Context, count: number, shape: Shape): Variable =>
  add("randint", 0, Math.max(count, 1), shape, { seed: dice.below(1000) });
