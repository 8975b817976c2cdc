// Long computations are generators that yield where they can pause, so one text serves callers that wait and those that do not.
import { nextTurn } from "@opfuse/core/internal";

export type Work<T = void> = Generator<void, T, void>;

const SLICE = 2 ** 13;
const TURN_MS = 8;

/** Covers the numbers below `count`, with a chance to pause after each slice. */
export function* inSlices(count: number, visit: (start: number, end: number) => void, slice = SLICE): Work {
  for (let start = 0; start < count; start += slice) {
    visit(start, Math.min(start + slice, count));
    yield;
  }
}

export function withoutPause<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets timers, input and an abort through every few milliseconds. */
export class Pacer {
  readonly #signal: AbortSignal | undefined;
  #due = performance.now() + TURN_MS;

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal;
  }

  async pause(): Promise<void> {
    if (performance.now() >= this.#due) {
      await nextTurn();
      this.#due = performance.now() + TURN_MS;
    }
    this.#signal?.throwIfAborted();
  }

  async run<T>(work: Work<T>): Promise<T> {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
      if (performance.now() >= this.#due) await this.pause();
    }
  }
}

/** Its failure is reported when it is awaited, and not at all if it never is. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** Starts on each item while the one before it is in use. */
export async function* readAhead<T>(items: AsyncGenerator<T, void>): AsyncGenerator<T, void> {
  let coming = items.next();
  try {
    for (let step = await coming; !step.done; step = await coming) {
      coming = awaitedLater(items.next());
      yield step.value;
    }
  } finally {
    await items.return();
  }
}
