// An executor's work runs one job at a time, in order, except that a job which is not ready lets others pass.
import { endJob, startJob } from "@opfuse/core/internal";
import { rejectOnAbort, settledOrAborted } from "./abort.js";

export interface Job<T = unknown> {
  readonly signal?: AbortSignal;
  /** What must settle before the job can start, such as the compiling of its kernels. */
  readonly ready?: Promise<unknown>;
  /** Whether running it before `earlier` could change what either does. By default it could not. */
  mustFollow?(earlier: Job): boolean;
  /** Called even after an abort, so that it can clean up. */
  execute(): Promise<T>;
}

/** Keeps the search for conflicts linear. A needless wait is always safe. */
const MAX_PASSED = 1024;

export class Queue {
  /** Settles when the line is empty, and is absent while it is. */
  #last: Promise<unknown> | undefined;
  #inLine = 0;
  /** The jobs that have yet to join the line, oldest first, each with a promise of its joining. */
  readonly #held = new Map<Job, Promise<void>>();

  /** `errorFor` gives what a failed job rejects with, unless it was aborted. */
  constructor(private readonly errorFor: (cause: unknown) => unknown) {}

  /** On an idle queue a job starts at once. Until it starts, an abort rejects at once. */
  add<T>(job: Job<T>): Promise<T> {
    const isHeld = job.ready !== undefined || this.#blockerOf(job) !== undefined;
    const { signal } = job;
    if (!signal || (!isHeld && !this.#last)) return isHeld ? this.#hold(job) : this.#join(job);
    return new Promise((resolve, reject) => {
      const stopWatching = rejectOnAbort(signal, reject);
      (isHeld ? this.#hold(job, stopWatching) : this.#join(job, stopWatching)).then(resolve, reject);
    });
  }

  #blockerOf(job: Job): Promise<void> | undefined {
    if (this.#held.size === 0 || !job.mustFollow) return undefined;
    let passed = 0;
    for (const [earlier, joined] of this.#held) {
      if (earlier === job) break;
      if (++passed > MAX_PASSED || job.mustFollow(earlier)) return joined;
    }
    return undefined;
  }

  async #hold<T>(job: Job<T>, onStart?: () => void): Promise<T> {
    let release = (): void => {};
    this.#held.set(job, new Promise((resolve) => (release = resolve)));
    let awaited = job.ready ?? this.#blockerOf(job);
    for (; awaited && !job.signal?.aborted; awaited = this.#blockerOf(job))
      await settledOrAborted(awaited, job.signal);
    this.#held.delete(job);
    release();
    return this.#join(job, onStart);
  }

  #join<T>(job: Job<T>, onStart?: () => void): Promise<T> {
    const start = (): Promise<T> => this.#run(job, onStart);
    this.#inLine++;
    const outcome = this.#last ? this.#last.then(start, start) : start();
    this.#last = outcome;
    return outcome;
  }

  async #run<T>(job: Job<T>, onStart?: () => void): Promise<T> {
    onStart?.();
    startJob();
    try {
      return await job.execute();
    } catch (cause) {
      throw job.signal?.aborted && cause === job.signal.reason ? cause : this.errorFor(cause);
    } finally {
      const turn = endJob();
      if (turn) await turn;
      if (--this.#inLine === 0) this.#last = undefined;
    }
  }
}
