import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";

const PAGE = 1 << 16;
export const MAX_PAGES = 1 << 16;
/** 256 MiB */
const MIN_PAGES = 1 << 12;

export interface Region {
  readonly address: number;
  readonly bytes: number;
}

/** A first-fit allocator over a WebAssembly memory, which can grow but never shrink. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  /** One page short of the maximum, so that the end of every region fits in a word. */
  readonly capacity: number;
  /** In address order, no two touching. The last runs to the end of the capacity. */
  readonly #free: Region[];

  constructor(
    readonly shared: boolean,
    readonly maxPages = MAX_PAGES,
  ) {
    this.memory = new WebAssembly.Memory({ initial: 1, maximum: maxPages, shared });
    this.capacity = (maxPages - 1) * PAGE;
    this.#free = [{ address: 0, bytes: this.capacity }];
  }

  /** A shared memory's maximum is reserved at once, which a phone may refuse. So it settles for less, then for unshared. */
  static largest(shared: boolean): Heap {
    for (let pages = MAX_PAGES; ; pages /= 2) {
      try {
        return new Heap(shared, pages);
      } catch (cause) {
        if (pages > MIN_PAGES) continue;
        if (shared) return Heap.largest(false);
        throw new OpfuseError(
          "BACKEND_UNAVAILABLE",
          `cpu:wasm was refused a memory of even ${sizeText(pages)} (${messageOf(cause)}). Dispose of other executors, or raise the limit on address space.`,
          { cause },
        );
      }
    }
  }

  /** Its maximum, such as "4 GiB". */
  get size(): string {
    return sizeText(this.maxPages);
  }

  allocate(bytes: number): Region {
    const index = this.#free.findIndex((region) => region.bytes >= bytes);
    if (index < 0) throw this.#exhausted(bytes);
    const { address, bytes: available } = this.#free[index];
    const missing = address + bytes - this.memory.buffer.byteLength;
    try {
      if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE));
    } catch (cause) {
      throw this.#exhausted(bytes, cause);
    }
    this.#free.splice(
      index,
      1,
      ...(available > bytes ? [{ address: address + bytes, bytes: available - bytes }] : []),
    );
    return { address, bytes };
  }

  free(region: Region): void {
    const following = this.#free.findIndex(({ address }) => address > region.address);
    const index = following < 0 ? this.#free.length : following;
    this.#free.splice(index, 0, region);
    for (const at of [index, index - 1]) {
      const [low, high] = [this.#free[at], this.#free[at + 1]];
      if (low && high && low.address + low.bytes === high.address) {
        this.#free.splice(at, 2, { address: low.address, bytes: low.bytes + high.bytes });
      }
    }
  }

  #exhausted(bytes: number, cause?: unknown): OpfuseError {
    return new OpfuseError(
      "OUT_OF_MEMORY",
      `cpu:wasm has no room for ${bytes} more bytes in its ${this.size}. Dispose of resident tensors, split the work, or use cpu:native.`,
      { cause },
    );
  }
}

function sizeText(pages: number): string {
  const mebibytes = (pages * PAGE) / 2 ** 20;
  return mebibytes < 1024 ? `${mebibytes} MiB` : `${mebibytes / 1024} GiB`;
}
