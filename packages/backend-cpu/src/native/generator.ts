import type { Executable } from "../engine.js";
import type { Machine, Program } from "../schedule/code.js";

/** It lasts until it is released or its JavaScript thread ends. */
export interface Allocation {
  readonly address: number;
  release(): void;
}

export interface NativeMemory {
  allocate(bytes: number): Allocation | undefined;
  addressOfArray(array: ArrayBufferView): number;
  /** Says that the memory is large, and about to be written. */
  advise(address: number, bytes: number): void;
  copy(to: number, from: number, bytes: number): void;
}

/** One of cpu:native's two ways to machine code: printing it, or having a C compiler make it. */
export interface Generator {
  readonly description: string;
  /** Why it is not the first choice, if it is not. */
  readonly notes: readonly string[];
  readonly machine: Machine;
  readonly memory: NativeMemory;
  print(program: Program): string;
  load(program: Program): Promise<Executable>;
  /** Gives up the loads that are under way. */
  cancel(): void;
}
