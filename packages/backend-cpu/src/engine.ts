import type { Backend } from "@opfuse/core";
import type { Machine, Program } from "./schedule/code.js";

/** Memory that kernels and JavaScript both address. The views are good until the engine next allocates. */
export interface Arena {
  readonly address: number;
  readonly slots: Float64Array;
  readonly words: Int32Array;
  readonly bytes: DataView;
}

export function arenaOver(buffer: ArrayBufferLike, offset: number, size: number, address: number): Arena {
  return {
    address,
    slots: new Float64Array(buffer, offset, size / 8),
    words: new Int32Array(buffer, offset, size / 4),
    bytes: new DataView(buffer, offset, size),
  };
}

/** A kernel's machine code. */
export interface Executable {
  /** Calls the kernel on up to `threads` threads, each with its own scratch, until the slice has no tasks left. */
  run(arena: Arena, scratchAt: number, scratchBytes: number, threads: number): void | Promise<void>;
  unload(): void;
}

/** What differs between native code and WebAssembly. */
export interface Engine<Buffer>
  extends Pick<Backend<Buffer>, "allocate" | "free" | "write" | "read" | "borrow" | "dispose"> {
  readonly name: string;
  readonly description: string;
  readonly notes: readonly string[];
  readonly machine: Machine;
  readonly threads: number;
  /** With fewer tasks than this for each thread, waking it costs more than it saves. */
  readonly tasksPerThread: number;
  readonly memoryBytes: number;

  print(program: Program): string;
  load(program: Program): Promise<Executable>;
  /** Good only until the event loop next turns. */
  addressOf(buffer: Buffer): number;
  /** Whether the buffer has never been written, so that the system is about to clear it through the cache. */
  isFresh(buffer: Buffer): boolean;
  arena(bytes: number): Arena;
}
