import { totalmem } from "node:os";
import { basename } from "node:path";
import { OpfuseError, type TypedArray } from "@opfuse/core";
import { checkStillWhole, messageOf } from "@opfuse/core/internal";
import { type Arena, arenaOver, type Engine, type Executable } from "../engine.js";
import type { CpuOptions } from "../options.js";
import { CACHE_LINE } from "../schedule/block.js";
import type { Machine, Program } from "../schedule/code.js";
import { alignUp } from "../schedule/frame.js";
import { transferInSlices } from "../transfer.js";
import { LibraryCache } from "./cache.js";
import { Compiler } from "./compiler.js";
import { ISA_NAMES, ISAS, type Isa } from "./isa.js";
import { printC } from "./print.js";
import { addressOfArray, loadRuntime, RUNTIME_SOURCE, type Runtime } from "./runtime.js";

const ARENA_GRAIN = 1 << 18;
const ADVISED_BYTES = 1 << 22;

/** Our own memory, or one of the host's arrays, which can be detached whenever the event loop turns. */
type NativeBuffer = number | { readonly array: TypedArray; readonly length: number; readonly fresh: boolean };

/** One for each compiler and set of flags, so that executors share its threads. */
const runtimes = new Map<string, Runtime>();

/** A backstop for engines that are never disposed. */
const abandoned = new FinalizationRegistry<() => void>((release) => release());

export async function openNativeEngine(options: CpuOptions, threads: number): Promise<Engine<NativeBuffer>> {
  const compiler = new Compiler(options);
  const cache = await LibraryCache.open(compiler, options.cacheDir);
  const linkFlags = process.platform === "linux" ? ["-pthread", "-ldl"] : ["-pthread"];
  const runtime =
    runtimes.get(compiler.identity) ?? (await cache.load(RUNTIME_SOURCE, linkFlags, loadRuntime));
  runtimes.set(compiler.identity, runtime);
  return new NativeEngine(compiler, cache, runtime, threads);
}

/** Outside the class, so that the closure does not keep an engine alive. */
function releaser(runtime: Runtime, allocations: Set<number>): () => void {
  return () => {
    for (const address of allocations) runtime.free(address);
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
  readonly #isa: Isa;
  readonly #allocations = new Set<number>();
  #arena: Arena | undefined;

  constructor(
    private readonly compiler: Compiler,
    private readonly cache: LibraryCache,
    private readonly runtime: Runtime,
    readonly threads: number,
  ) {
    this.#isa = ISAS[ISA_NAMES[runtime.isa()]];
    this.machine = this.#isa.machine;
    this.description = `C for ${this.#isa.name}, built by ${basename(compiler.path)}, ${threads} ${threads > 1 ? "threads" : "thread"}`;
    this.notes = cache.notes;
    abandoned.register(this, releaser(runtime, this.#allocations));
  }

  print(program: Program): string {
    return printC(program, this.#isa);
  }

  async load(program: Program): Promise<Executable> {
    const { runtime } = this;
    try {
      return await this.cache.load(this.print(program), [], (path): Executable => {
        const library = runtime.open(path);
        const entry = library && runtime.entry(library);
        if (!entry) throw new Error(runtime.error() ?? `${path} holds no kernel.`);
        return {
          run: ({ address }, scratchAt, scratchBytes, threads) =>
            runtime.run(entry, address, address + scratchAt, scratchBytes, threads),
          unload: () => runtime.close(library),
        };
      });
    } catch (cause) {
      const message = `cpu:native could not build a kernel: ${messageOf(cause)}\nMend the compiler, or use cpu:wasm.`;
      throw new OpfuseError("DEVICE", message, { cause });
    }
  }

  arena(bytes: number): Arena {
    if (this.#arena && this.#arena.bytes.byteLength >= bytes) return this.#arena;
    const size = alignUp(bytes, ARENA_GRAIN);
    const storage = new Uint8Array(size + CACHE_LINE);
    const start = addressOfArray(storage);
    this.#arena = arenaOver(storage.buffer, alignUp(start) - start, size, alignUp(start));
    return this.#arena;
  }

  addressOf(buffer: NativeBuffer): number {
    if (typeof buffer === "number") return buffer;
    checkStillWhole(buffer.array, buffer.length);
    return addressOfArray(buffer.array);
  }

  isFresh(buffer: NativeBuffer): boolean {
    return typeof buffer !== "number" && buffer.fresh;
  }

  allocate(bytes: number): NativeBuffer {
    const address = this.runtime.allocate(bytes);
    if (address === 0) {
      throw new OpfuseError(
        "OUT_OF_MEMORY",
        `cpu:native could not allocate ${bytes} bytes. Dispose of resident tensors, or split the work.`,
      );
    }
    this.#allocations.add(address);
    return address;
  }

  free(buffer: NativeBuffer): void {
    if (this.#allocations.delete(buffer as number)) this.runtime.free(buffer as number);
  }

  borrow(array: TypedArray, fresh: boolean): NativeBuffer {
    if (fresh && array.byteLength >= ADVISED_BYTES)
      this.runtime.advise(addressOfArray(array), array.byteLength);
    return { array, length: array.length, fresh };
  }

  write(buffer: NativeBuffer, data: TypedArray): void | Promise<void> {
    return transferInSlices(data, (at, bytes) =>
      this.runtime.copy(this.addressOf(buffer) + at, addressOfArray(data) + at, bytes),
    );
  }

  read(buffer: NativeBuffer, data: TypedArray): void | Promise<void> {
    if (data.byteLength >= ADVISED_BYTES) this.runtime.advise(addressOfArray(data), data.byteLength);
    return transferInSlices(data, (at, bytes) =>
      this.runtime.copy(addressOfArray(data) + at, this.addressOf(buffer) + at, bytes),
    );
  }

  dispose(): void {
    this.compiler.cancel();
    this.#arena = undefined;
  }
}
