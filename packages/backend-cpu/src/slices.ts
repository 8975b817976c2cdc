// Hands a kernel's tasks to the threads a few milliseconds at a time, which leaves the event loop free.
import { nextTurn } from "@opfuse/core/internal";
import type { Engine } from "./engine.js";
import { alignUp } from "./schedule/block.js";
import { TASK_ELEMENTS } from "./tiling/problem.js";

export const SLICE_MS = 4;
const FIRST_SLICE_ELEMENTS = 8 * TASK_ELEMENTS;

export class Slices {
  readonly threads: number;
  /** Whether all the tasks can simply be run at once. */
  readonly isBrief: boolean;
  /** Learned from the clock, since strides and special values change the cost of a task many times over. */
  #sliceTasks: number;

  constructor(
    { threads, tasksPerThread }: Pick<Engine<unknown>, "threads" | "tasksPerThread">,
    readonly tasks: number,
    elements: number,
  ) {
    const worthWaking = Math.round(elements / (TASK_ELEMENTS * tasksPerThread));
    this.threads = Math.max(Math.min(threads, tasks, worthWaking), 1);
    this.isBrief = this.threads === 1 && elements <= FIRST_SLICE_ELEMENTS;
    this.#sliceTasks = Math.ceil((FIRST_SLICE_ELEMENTS * tasksPerThread * tasks) / elements) * this.threads;
  }

  /** `check` throws if a slice has failed. */
  async run(
    runSlice: (from: number, to: number) => void | Promise<void>,
    check: () => void,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    for (let done = 0; ; ) {
      const count = Math.min(this.#sliceTasks, this.tasks - done);
      const started = performance.now();
      const elsewhere = runSlice(done, done + count);
      if (elsewhere) await elsewhere;
      // Work on other threads does not hold up the event loop, so only an abort waits for its end.
      const fitting = (count * SLICE_MS * (elsewhere ? 8 : 1)) / Math.max(performance.now() - started, 0.01);
      this.#sliceTasks = alignUp(Math.min(fitting, 8 * this.#sliceTasks), this.threads);
      check();
      done += count;
      if (done === this.tasks) return;
      if (!elsewhere) await nextTurn();
      signal?.throwIfAborted();
    }
  }
}
