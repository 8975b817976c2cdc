// Tasks as the cells of a grid: each takes one block of every axis.
import { sizeOf } from "@opfuse/core/internal";
import type { Code, Register, Word } from "../../schedule/code.js";
import type { Task } from "./phase.js";

export interface Interval {
  readonly start: Register;
  readonly length: Register;
}

export const eachIn = (code: Code, { start, length }: Interval, body: (at: Register) => void): void =>
  code.count(code.add(start, length), 1, body, start);

export interface NumberedBlock extends Interval {
  readonly index: Register;
}

/** An axis, and how much of it a task takes. */
export type Cut = readonly [size: number, step: number];

type Parameter<Axis extends string> = `${Axis}${"Size" | "Step"}`;

export const blocksIn = ([size, step]: Cut): number => Math.ceil(size / step);

export class Grid<Axis extends string> {
  readonly parameters: readonly Parameter<Axis>[];

  /** Neighbouring tasks differ in the first of `axes`. */
  constructor(private readonly axes: readonly Axis[]) {
    this.parameters = axes.flatMap((axis) => [`${axis}Size`, `${axis}Step`] as const);
  }

  tasks(cuts: Readonly<Record<Axis, Cut>>): number {
    return sizeOf(this.axes.map((axis) => blocksIn(cuts[axis])));
  }

  arguments(cuts: Readonly<Record<Axis, Cut>>): Record<Parameter<Axis>, number> {
    const values = this.axes.flatMap((axis) => cuts[axis]);
    return Object.fromEntries(this.parameters.map((name, at) => [name, values[at]])) as never;
  }

  /** The task's block of each axis. */
  blocksOf(task: Pick<Task<Parameter<Axis>>, "code" | "index" | "parameter">): Record<Axis, NumberedBlock> {
    const { code } = task;
    const blocks = {} as Record<Axis, NumberedBlock>;
    let rest: Word = task.index;
    for (const axis of this.axes) {
      const [size, step] = [task.parameter(`${axis}Size`), task.parameter(`${axis}Step`)];
      const count = code.word("div", code.add(size, code.sub(step, 1)), step);
      const index = code.word("rem", rest, count);
      const start = code.mul(index, step);
      blocks[axis] = { index, start, length: code.min(step, code.sub(size, start)) };
      rest = code.word("div", rest, count);
    }
    return blocks;
  }
}
