// What the client, the workflow and the activities agree on. The workflow's sandbox loads this, so it imports no code.
import type { Partition } from "./job.js";

/** A change to anything here needs a new number, so that old workers do not take new jobs. */
export const TASK_QUEUE = "opfuse-1";
export const WORKFLOW = "opfuseJob";
export const PROGRESS_QUERY = "progress";

/** In a payload, text is gzipped bytes, since Temporal takes at most 2 MB. */
export type Packed = Uint8Array;

/** The file that a job writes. Its folder of working files is beside that, or else in the root. */
export type Output = string | null;

export interface Outline {
  readonly parts: number;
  readonly levels: number;
  readonly hasRows: boolean;
}

export interface Task extends Partition {
  readonly index: number;
}

/** States and rows go through the job's folder, so these stay small. Any of them may run twice. */
export interface Activities {
  plan(output: Output, request: Packed): Promise<Outline>;
  summarise(output: Output, level: number, task: Task): Promise<void>;
  merge(output: Output, level: number, tasks: number): Promise<void>;
  /** Gives the number of batches. */
  computeRows(output: Output, task: Task): Promise<number>;
  finish(output: Output, tasks: number, batches: readonly number[]): Promise<Packed>;
  cleanUp(output: Output): Promise<void>;
}
