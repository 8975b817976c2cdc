// Shares the thread with timers and I/O. There is one event loop, so all executors and backends keep one clock.

/** Work may hold up the event loop for this long. */
const TURN_MS = 2;

/** When the work since the last turn would have begun, had it no gaps; and how much there was at the last gap. */
let busySince = 0;
let busyMs = 0;
/** Those of all executors that have started and not ended. */
let jobs = 0;

/** Lets timers and I/O run. Browsers have no setImmediate and delay nested timeouts, so they get a message. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const resume = (): void => {
      busyMs = 0;
      busySince = performance.now();
      resolve();
    };
    if (typeof setImmediate === "function") return void setImmediate(resume);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(undefined);
  });
}

/** Only the time while some job runs counts as work. */
export function startJob(): void {
  if (jobs++ === 0) busySince = performance.now() - busyMs;
}

/** Small jobs follow each other as microtasks, so a turn may be due after any. */
export function endJob(): Promise<void> | undefined {
  jobs--;
  return turnIfDue();
}

export function turnIfDue(): Promise<void> | undefined {
  busyMs = performance.now() - busySince;
  return busyMs > TURN_MS ? nextTurn() : undefined;
}
