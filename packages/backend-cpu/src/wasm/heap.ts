import { OpfuseError } from "@opfuse/core";

const PAGE = 1 << 16;
export const MAX_PAGES = 1 << 16;
/** One page short of the address space, so that the end of every region fits in a word. */
export const HEAP_BYTES = (MAX_PAGES - 1) * PAGE;

export interface Region {
  readonly address: number;
  readonly bytes: number;
}

/** A first-fit allocator over a WebAssembly memory, which can grow but never shrink. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  /** In address order, no two touching. The last runs to the end of the address space. */
  readonly #free: Region[] = [{ address: 0, bytes: HEAP_BYTES }];

  constructor(readonly shared: boolean) {
    this.memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
  }

  allocate(bytes: number): Region {
    const index = this.#free.findIndex((region) => region.bytes >= bytes);
    if (index < 0) throw exhausted(bytes);
    const { address, bytes: available } = this.#free[index];
    const missing = address + bytes - this.memory.buffer.byteLength;
    try {
      if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE));
    } catch (cause) {
      throw exhausted(bytes, cause);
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
}

function exhausted(bytes: number, cause?: unknown): OpfuseError {
  return new OpfuseError(
    "OUT_OF_MEMORY",
    `cpu:wasm has no room for ${bytes} more bytes in its 4 GiB. Dispose of resident tensors, split the work, or use cpu:native.`,
    { cause },
  );
}
