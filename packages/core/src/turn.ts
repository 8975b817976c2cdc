// Shares the thread with timers and I/O. There is one event loop, so all executors and backends keep one clock.

/** Work may hold up the event loop for this long. */
const TURN_MS = 2;

/** When the work since the last turn would have begun, had it no gaps; and how much there was at the last gap. */
let busySince = 0;
let busyMs = 0;

/** Lets timers and I/O run. Browsers have no setImmediate and delay nested timeouts, so they get a message. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const resume = (): void => {
      busyMs = 0;
      resolve(startWork());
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

/** The time since the last `turnIfDue` was not spent on work. */
export function startWork(): void {
  busySince = performance.now() - busyMs;
}

export function turnIfDue(): Promise<void> | undefined {
  busyMs = performance.now() - busySince;
  return busyMs > TURN_MS ? nextTurn() : undefined;
}
