// What a worker needs of the command. Formulas, tables and tensors stay on that side, and reach this one as text and bytes.
import type { Root } from "./root.js";

/** A run of a job's parts, which are files or pieces of large ones. */
export interface Partition {
  readonly first: number;
  readonly end: number;
}

/** States are those of `@opfuse/executor`'s partitions, which has the algorithm. */
export interface Job {
  readonly parts: number;
  /** How many passes come before the one that gives rows. */
  readonly levels: number;
  /** Whether any result has rows, and so needs that last pass. */
  readonly hasRows: boolean;
  /** The state before any row. */
  readonly start: Uint8Array;
  summarise(level: number, start: Uint8Array, partition: Partition, signal: AbortSignal): Promise<Uint8Array>;
  merge(level: number, start: Uint8Array, summary: Uint8Array): Promise<Uint8Array>;
  /** The results of each batch. A second attempt must cut the same batches. */
  rows(start: Uint8Array, partition: Partition, signal: AbortSignal): AsyncIterable<Uint8Array>;
  /** Takes the state after the last row and every batch in order, writes `output` if there is one, and reports. */
  finish(
    end: Uint8Array,
    batches: AsyncIterable<Uint8Array>,
    output: string | undefined,
    signal: AbortSignal,
  ): Promise<string>;
}

/** Every path that these read must have been through `root`. */
export interface Jobs {
  /** Checks a request, and adds what all of its tasks must agree on. It runs once for a job. */
  plan(request: string, root: Root, signal: AbortSignal): Promise<string>;
  open(plan: string, root: Root): Promise<Job>;
}
