// The queue of work on the card. CANN's frees and copies do not wait for it, so the waiting is done here.
import { setTimeout as sleep } from "node:timers/promises";
import { nextTurn } from "@opfuse/core/internal";
import { type FunctionName, type Handle, STREAM_COMPLETE } from "./abi.js";
import type { Cann } from "./libraries.js";

/** Most work ends sooner than a timer can fire, so the first polls come one a turn. */
const EAGER_POLLS = 200;
/** Past either of these, what waits to be released is worth a pause. */
const MAX_HELD = 4096;
const MAX_HELD_BYTES = 2 ** 28;

/** Something of CANN's that queued work may be using. */
export interface Resource {
  readonly handle: Handle;
  readonly destroy: FunctionName;
  /** The card's memory that it takes. */
  readonly bytes?: number;
}

export class Stream {
  readonly handle: Handle;
  #busy = false;
  readonly #held: Resource[] = [];
  #heldBytes = 0;
  /** The first failure that came when there was nobody to tell. */
  #fault: unknown;

  constructor(
    private readonly cann: Cann,
    private readonly context: Handle,
  ) {
    this.handle = cann.query("aclrtCreateStream", (stream) => [stream]);
  }

  /** Another executor may have used this thread since the last pause. */
  makeCurrent(): void {
    this.cann.call("aclrtSetCurrentContext", this.context);
  }

  enqueue(name: FunctionName, ...args: unknown[]): void {
    // Even a call that fails may have queued a part of its work.
    this.#busy = true;
    this.cann.call(name, ...args);
  }

  /** Releases it once the work queued so far is done. This never throws: `drain` reports a failure. */
  release(resource: Resource): void {
    this.#held.push(resource);
    this.#heldBytes += resource.bytes ?? 0;
    if (!this.#busy) this.#releaseHeld();
  }

  get isBusy(): boolean {
    return this.#busy;
  }

  get isBacklogged(): boolean {
    return this.#held.length > MAX_HELD || this.#heldBytes > MAX_HELD_BYTES;
  }

  /** Waits for all queued work with the event loop free, and throws what went wrong meanwhile. */
  async drain(): Promise<void> {
    for (let polls = 0; this.#isRunning(); polls++) await (polls < EAGER_POLLS ? nextTurn() : sleep(1));
    this.synchronize();
    const fault = this.#fault;
    this.#fault = undefined;
    if (fault) throw fault;
  }

  /** Blocks, unless the work is known to be done. Only this call reports the card's own errors. */
  synchronize(): void {
    if (!this.#busy) return;
    const wait = (): void => {
      this.makeCurrent();
      this.cann.call("aclrtSynchronizeStream", this.handle);
    };
    // A failed wait does not show that the card has let go of our memory, so it takes a second one.
    if (!this.#attempt(wait) && !this.#attempt(wait)) return;
    this.#busy = false;
    this.#releaseHeld();
  }

  destroy(): void {
    this.synchronize();
    this.#attempt(() => this.makeCurrent());
    this.#attempt(() => this.cann.call("aclrtDestroyStream", this.handle));
    this.#busy = false;
    this.#releaseHeld();
    if (this.#fault) throw this.#fault;
  }

  #isRunning(): boolean {
    if (!this.#busy) return false;
    let status = STREAM_COMPLETE;
    this.#attempt(() => {
      this.makeCurrent();
      status = Number(this.cann.query("aclrtStreamQuery", (out) => [this.handle, out]));
    });
    return status !== STREAM_COMPLETE;
  }

  #releaseHeld(): void {
    this.#attempt(() => this.makeCurrent());
    for (const { destroy, handle } of this.#held.splice(0))
      this.#attempt(() => this.cann.call(destroy, handle));
    this.#heldBytes = 0;
  }

  #attempt(action: () => void): boolean {
    try {
      action();
      return true;
    } catch (error) {
      this.#fault ??= error;
      return false;
    }
  }
}
