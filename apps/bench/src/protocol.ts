// Each contender is a process of its own. It reads requests as lines of JSON, and answers each on descriptor 3,
// where a library's logging cannot get in the way. serve.ts and peers/python/serve.py are the two servers.
import type { TypedArray } from "opfuse";
import type { Variant, WorkloadName } from "./workloads.js";

export interface Task extends Variant {
  readonly workload: WorkloadName;
  /** A call only queues its work, and a turn waits once, at its end. For GPUs. */
  readonly queued?: boolean;
}

export interface Protocol {
  /** Loads the inputs and runs once. Answers with the time that took, less the loading, and the elements asked for. */
  prepare(request: { task: Task; files: string[]; positions: (readonly number[])[] }): {
    firstMs: number;
    /** JSON has no NaN or infinities, so they come as null. */
    elements: (number | null)[][];
  };
  /** The milliseconds that so many calls take together. */
  time(calls: number): number;
  /** The version and set-up, in a line. */
  describe(): string;
  /** How far the process's resident memory has risen since it was ready. */
  peakBytes(): number;
}

export type Reply = { value: unknown } | { error: string } | { lacks: string };

/** The contender has no way to run a task. Unlike other errors, this is no fault. */
export class Lacks extends Error {}

/** A task that is ready to run again and again. */
export interface Job {
  /** Computes the results. Unless the task is queued, it does not finish before they exist. */
  run(): unknown;
  /** Waits for whatever `run` has queued. */
  settle?(): Promise<unknown>;
  /** The elements at these positions of the latest results, followed by `ref`'s if the workload has one. */
  read(positions: readonly (readonly number[])[]): number[][] | Promise<number[][]>;
  dispose?(): unknown;
}

/** A contender that runs in Node. A driver module's default export makes one from its options. */
export interface Driver {
  prepare(task: Task, inputs: readonly TypedArray[]): Job | Promise<Job>;
  describe(): string | Promise<string>;
}
