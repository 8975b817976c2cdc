import type { TypedArray } from "@opfuse/core";
import { copyBytes } from "@opfuse/core/internal";
import { type Arena, arenaOver, type Engine, type Executable } from "../engine.js";
import type { Host } from "../host.js";
import { alignUp, CONTROL } from "../schedule/block.js";
import type { Machine, Program } from "../schedule/code.js";
import { transferInSlices } from "../transfer.js";
import { Heap, MAX_PAGES, type Region } from "./heap.js";
import { encodeModule, hasFusedMultiplyAdd, moduleText } from "./module.js";
import { Workers } from "./workers.js";

const ARENA_GRAIN = 1 << 18;
const WORKERS_WANTED_BYTES = 1 << 22;

/** A backstop for engines that are never disposed. */
const abandoned = new FinalizationRegistry<Workers>((workers) => workers.terminate());

export class WasmEngine implements Engine<Region> {
  readonly name = "cpu:wasm";
  readonly description: string;
  readonly notes: readonly string[];
  readonly machine: Machine = { vectorBytes: 16, fma: hasFusedMultiplyAdd(), float16: false, streams: false };
  readonly threads: number;
  readonly tasksPerThread = 4;
  readonly memoryBytes: number;
  #heap: Heap;
  readonly #workers: Workers;
  #arena: { region: Region; views: Arena } | undefined;
  #kernelsLoaded = 0;

  constructor(host: Host, threads: number) {
    const canShare = host.canShareMemory();
    this.#heap = Heap.largest(threads > 1 && canShare);
    const { shared, capacity, maxPages, size } = this.#heap;
    this.memoryBytes = capacity;
    this.threads = shared ? threads : 1;
    this.description = `WebAssembly SIMD${this.machine.fma ? " with FMA" : ""}, ${this.threads} ${shared ? "threads" : "thread"}`;
    const unshared = canShare ? "it was refused a shared memory" : "the page is not cross-origin isolated";
    this.notes = [
      ...(this.threads < threads ? [`cpu:wasm has one thread, because ${unshared}.`] : []),
      ...(maxPages < MAX_PAGES ? [`cpu:wasm can hold ${size}, because it was refused more.`] : []),
    ];
    this.#workers = new Workers(host);
    abandoned.register(this, this.#workers);
  }

  print(program: Program): string {
    return moduleText(program, this.threads > 1);
  }

  async load(program: Program): Promise<Executable> {
    const { memory, shared } = this.#heap;
    const { module, instance } = await WebAssembly.instantiate(encodeModule(program, shared), {
      env: { memory },
    });
    const kernel = instance.exports.kernel as (block: number, scratch: number) => void;
    const id = this.#kernelsLoaded++;
    return {
      run: ({ address, words }, scratchAt, scratchBytes, threads) => {
        if (threads === 1) return kernel(address, address + scratchAt);
        const argsFor = (threadIndex: number): number[] => [
          address,
          address + scratchAt + threadIndex * scratchBytes,
        ];
        const stop = (): unknown => Atomics.store(words, CONTROL.stop / 4, 1);
        return (
          this.#workers.run({ id, module, memory, argsFor, stop }, threads) ??
          kernel(address, address + scratchAt)
        );
      },
      unload: () => this.#workers.forget(id),
    };
  }

  arena(bytes: number): Arena {
    let region = this.#arena?.region;
    // Growing a memory that is not shared empties every view of it.
    if (region && region.bytes >= bytes && this.#arena?.views.slots.length) return this.#arena.views;
    if (!region || region.bytes < bytes) {
      const outgrown = region;
      region = this.#heap.allocate(alignUp(bytes, ARENA_GRAIN));
      if (outgrown) this.#heap.free(outgrown);
    }
    this.#arena = {
      region,
      views: arenaOver(this.#heap.memory.buffer, region.address, region.bytes, region.address),
    };
    return this.#arena.views;
  }

  addressOf({ address }: Region): number {
    return address;
  }

  isFresh(): boolean {
    return false;
  }

  allocate(bytes: number): Region {
    return this.#heap.allocate(bytes);
  }

  free(region: Region): void {
    this.#heap.free(region);
  }

  write({ address }: Region, data: TypedArray): void | Promise<void> {
    // They boot during the copy, in time for the first kernel.
    if (this.threads > 1 && data.byteLength >= WORKERS_WANTED_BYTES) this.#workers.start(this.threads);
    return transferInSlices(data, (at, bytes) =>
      copyBytes(this.#heap.memory.buffer, address + at, data.buffer, data.byteOffset + at, bytes),
    );
  }

  read({ address }: Region, data: TypedArray): void | Promise<void> {
    return transferInSlices(data, (at, bytes) =>
      copyBytes(data.buffer, data.byteOffset + at, this.#heap.memory.buffer, address + at, bytes),
    );
  }

  dispose(): void {
    this.#workers.terminate();
    // A memory cannot shrink, so the only way to give it back is to let go of it.
    this.#heap = undefined as never;
    this.#arena = undefined;
  }
}
