import { rejectOnAbort } from "./abort.js";

/** Runs jobs one at a time, in order. On an idle queue a job starts at once, which keeps small calls cheap. */
export class Queue {
  #waiting = 0;
  #last: Promise<void> = Promise.resolve();
  readonly #leave = (): void => {
    this.#waiting--;
  };

  /** An abort rejects at once if the job has not started. The job still gets its turn, to clean up. */
  add<T>(job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (this.#waiting++ === 0) return this.#track(job());
    if (!signal) return this.#track(this.#last.then(job));
    return new Promise((resolve, reject) => {
      const stopWatching = rejectOnAbort(signal, reject);
      const started = this.#last.then(() => {
        stopWatching();
        return job();
      });
      this.#track(started).then(resolve, reject);
    });
  }

  #track<T>(outcome: Promise<T>): Promise<T> {
    this.#last = outcome.then(this.#leave, this.#leave);
    return outcome;
  }
}
