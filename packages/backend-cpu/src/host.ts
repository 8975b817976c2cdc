import type { brickKernel } from "./bricks/kernel.js";
import type { Engine } from "./engine.js";
import type { CpuOptions } from "./options.js";

export interface Thread {
  post(message: unknown): void;
  /** Only a thread that is being waited for may keep the process alive. */
  setAwaited(awaited: boolean): void;
  terminate(): void;
}

export interface ThreadEvents {
  message(data: unknown): void;
  died(reason: unknown): void;
}

/** What differs between Node and a browser. */
export interface Host {
  cores(): number;
  canShareMemory(): boolean;
  /** Starts `source`, the text of a function that is given a port. */
  spawn(source: string, events: ThreadEvents): Thread;
  openNative(options: CpuOptions, threads: number): Promise<Engine<unknown>>;
  /** A page does without, to keep its download small. */
  readonly brickKernel?: typeof brickKernel;
}
