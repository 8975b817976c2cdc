import { totalmem } from "node:os";
import { basename } from "node:path";
import { OpfuseError, type TypedArray } from "@opfuse/core";
import { checkStillWhole, messageOf } from "@opfuse/core/internal";
import { type Arena, arenaOver, type Engine, type Executable } from "../engine.js";
import type { CpuOptions } from "../options.js";
import { alignUp, PADDING_BYTES } from "../schedule/block.js";
import type { Machine, Program } from "../schedule/code.js";
import { transferInSlices } from "../transfer.js";
import { isDenied } from "./denied.js";
import { printC } from "./print.js";
import type { Resource, Runtime } from "./runtime.js";
import { Toolchain } from "./toolchain.js";

const ARENA_GRAIN = 1 << 18;
const ADVISED_BYTES = 1 << 22;

/** Our own memory, or one of the host's arrays, which can be detached whenever the event loop turns. */
type NativeBuffer = number | { readonly array: TypedArray; readonly length: number; readonly fresh: boolean };

/** A backstop for engines that are never disposed. */
const abandoned = new FinalizationRegistry<() => void>((release) => release());

export async function openNativeEngine(options: CpuOptions, threads: number): Promise<Engine<NativeBuffer>> {
  try {
    return new NativeEngine(await Toolchain.open(options), threads);
  } catch (cause) {
    if (!isDenied(cause)) throw cause;
    const remedy =
      "Deno" in globalThis ? "Run Deno with --allow-all" : "Run Node without its permission model";
    throw new Error(
      `it may not run a compiler and load the result (${messageOf(cause)}). ${remedy}, or use cpu:wasm.`,
      { cause },
    );
  }
}

/** Outside the class, so that the closure does not keep an engine alive. */
function releaser(runtime: Runtime, allocations: Map<number, Resource>): () => void {
  return () => {
    for (const memory of allocations.values()) runtime.release(memory);
    allocations.clear();
  };
}

class NativeEngine implements Engine<NativeBuffer> {
  readonly name = "cpu:native";
  readonly description: string;
  readonly notes: readonly string[];
  readonly machine: Machine;
  readonly tasksPerThread = 1;
  // Linux grants any allocation and kills the process later, so the refusal has to come from here.
  readonly memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  readonly #runtime: Runtime;
  /** By address. */
  readonly #allocations = new Map<number, Resource>();
  #arena: Arena | undefined;

  constructor(
    private readonly toolchain: Toolchain,
    readonly threads: number,
  ) {
    const { compiler, isa, notes, runtime } = toolchain;
    this.#runtime = runtime;
    this.machine = isa.machine;
    this.description = `C for ${isa.name}, built by ${basename(compiler.path)}, ${threads} ${threads > 1 ? "threads" : "thread"}`;
    this.notes = notes;
    abandoned.register(this, releaser(runtime, this.#allocations));
  }

  print(program: Program): string {
    return printC(program, this.toolchain.isa);
  }

  async load(program: Program): Promise<Executable> {
    const runtime = this.#runtime;
    try {
      const { library, entry } = await this.toolchain.build(program);
      return {
        run: ({ address }, scratchAt, scratchBytes, threads) =>
          runtime.run(entry, address, address + scratchAt, scratchBytes, threads),
        unload: () => runtime.release(library),
      };
    } catch (cause) {
      const message = `cpu:native could not build a kernel: ${messageOf(cause)}\nMend the compiler, or use cpu:wasm.`;
      throw new OpfuseError("DEVICE", message, { cause });
    }
  }

  arena(bytes: number): Arena {
    if (this.#arena && this.#arena.bytes.byteLength >= bytes) return this.#arena;
    const size = alignUp(bytes, ARENA_GRAIN);
    const storage = new Uint8Array(size + PADDING_BYTES);
    const start = this.#runtime.addressOfArray(storage);
    this.#arena = arenaOver(storage.buffer, alignUp(start) - start, size, alignUp(start));
    return this.#arena;
  }

  addressOf(buffer: NativeBuffer): number {
    if (typeof buffer === "number") return buffer;
    checkStillWhole(buffer.array, buffer.length);
    return this.#runtime.addressOfArray(buffer.array);
  }

  isFresh(buffer: NativeBuffer): boolean {
    return typeof buffer !== "number" && buffer.fresh;
  }

  allocate(bytes: number): NativeBuffer {
    const memory = this.#runtime.allocate(bytes);
    if (!memory) {
      throw new OpfuseError(
        "OUT_OF_MEMORY",
        `cpu:native could not allocate ${bytes} bytes. Dispose of resident tensors, or split the work.`,
      );
    }
    const address = this.#runtime.address(memory);
    this.#allocations.set(address, memory);
    return address;
  }

  free(buffer: NativeBuffer): void {
    const memory = this.#allocations.get(buffer as number);
    this.#allocations.delete(buffer as number);
    if (memory) this.#runtime.release(memory);
  }

  borrow(array: TypedArray, fresh: boolean): NativeBuffer {
    if (fresh && array.byteLength >= ADVISED_BYTES)
      this.#runtime.advise(this.#runtime.addressOfArray(array), array.byteLength);
    return { array, length: array.length, fresh };
  }

  write(buffer: NativeBuffer, data: TypedArray): void | Promise<void> {
    return transferInSlices(data, (at, bytes) =>
      this.#runtime.copy(this.addressOf(buffer) + at, this.#runtime.addressOfArray(data) + at, bytes),
    );
  }

  read(buffer: NativeBuffer, data: TypedArray): void | Promise<void> {
    if (data.byteLength >= ADVISED_BYTES)
      this.#runtime.advise(this.#runtime.addressOfArray(data), data.byteLength);
    return transferInSlices(data, (at, bytes) =>
      this.#runtime.copy(this.#runtime.addressOfArray(data) + at, this.addressOf(buffer) + at, bytes),
    );
  }

  dispose(): void {
    this.toolchain.compiler.cancel();
    this.#arena = undefined;
  }
}
