// What generated code needs of an operating system. Addresses are numbers, which hold any user-space pointer.
import type { LibraryHandle } from "koffi";
import type { Word } from "../../schedule/code.js";

export type Koffi = typeof import("koffi").default;

/** A function's address and its arguments, for generated code to call. */
export type Call<Argument = Word> = readonly [address: number, ...args: Argument[]];

export interface Threads {
  readonly yieldAddress: number;
  /** `room` is 64 bytes that it may use. */
  semaphore(room: number): number;
  /** Gives 0 if the system refuses another thread. */
  start(entry: number, argument: number): number;
  wait(semaphore: Word): Call;
  post(semaphore: Word): Call;
  /** Waits for a thread's end, and lets go of both. */
  retire(thread: Word, semaphore: Word): readonly Call[];
}

export interface System {
  /** Has `malloc`, `free` and `memcpy`. */
  readonly c: Library;
  readonly threads: Threads;
  /** Pages that can be written, and not executed. */
  map(bytes: number): number;
  /** Makes them executable, and no longer writable. */
  seal(address: number, bytes: number): void;
  unmap(address: number, bytes: number): Call<number>;
  /** Asks for huge pages. */
  advise(address: number, bytes: number): void;
}

/** A kernel's spills are on the stack, and the default is as little as 128 KiB. */
export const STACK_BYTES = 8 << 20;

export class Library {
  readonly #handle: LibraryHandle;

  /** With no name, whatever the process has already loaded. */
  constructor(koffi: Koffi, name: string | null) {
    this.#handle = koffi.load(name);
  }

  address(name: string): number {
    return Number(this.#handle.symbol(name));
  }

  /** Every argument that is used is a word, or narrower and passed in one. */
  func(name: string, arity: number, result = "intptr_t"): (...args: number[]) => number {
    return this.#handle.func(name, result, new Array<string>(arity).fill("intptr_t"));
  }
}
