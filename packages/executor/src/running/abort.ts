type Reject = (reason: unknown) => void;

const waiters = new WeakMap<AbortSignal, Set<Reject>>();

function rejectAll(this: AbortSignal): void {
  for (const reject of waiters.get(this) ?? []) reject(this.reason);
}

/**
 * Calls `reject` if `signal` aborts before the returned function is called. All who wait on a signal share one
 * listener, because Node warns of a leak at the eleventh.
 */
export function rejectOnAbort(signal: AbortSignal, reject: Reject): () => void {
  const waiting = waiters.get(signal) ?? new Set();
  if (waiting.size === 0) signal.addEventListener("abort", rejectAll);
  waiters.set(signal, waiting.add(reject));
  return () => {
    waiting.delete(reject);
    if (waiting.size === 0) signal.removeEventListener("abort", rejectAll);
  };
}

/** Resolves when `promise` settles, either way, or `signal` aborts. */
export function settledOrAborted(promise: Promise<unknown>, signal?: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    const stopWatching = signal && rejectOnAbort(signal, resolve);
    const settle = (): void => resolve(stopWatching?.());
    promise.then(settle, settle);
  });
}
