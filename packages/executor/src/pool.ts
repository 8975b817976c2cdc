// One backend's buffers. Freed ones wait here for reuse, because touching new memory costs more than most kernels.
import { type Backend, OpfuseError } from "@opfuse/core";

export interface Block {
  readonly buffer: unknown;
  readonly bytes: number;
}

export interface MemoryUse {
  /** Held by resident tensors and running plans. */
  liveBytes: number;
  /** Freed, and kept for reuse. */
  pooledBytes: number;
  /** The most that `liveBytes` has been. */
  peakBytes: number;
}

const MAX_POOLED_BYTES = 2 ** 30;
const MAX_POOLED_BLOCKS = 256;
const GRAIN = 256;

/** Rounds up by at most a sixteenth, so that similar sizes share blocks. */
function sizeClass(bytes: number): number {
  const step = Math.max(GRAIN, 2 ** (Math.floor(Math.log2(bytes)) - 4));
  return Math.ceil(bytes / step) * step;
}

export function outOfMemory(backend: Backend, what: string): OpfuseError {
  return new OpfuseError(
    "OUT_OF_MEMORY",
    `${backend.info.name}: ${what}. Dispose of resident tensors, or split the work into smaller parts.`,
  );
}

export class Pool implements MemoryUse {
  liveBytes = 0;
  pooledBytes = 0;
  peakBytes = 0;
  readonly #live = new Set<Block>();
  /** Oldest first. */
  readonly #idle: Block[] = [];

  constructor(readonly backend: Backend) {}

  acquire(wanted: number): Block {
    const { bufferBytes } = this.backend.limits;
    if (wanted > bufferBytes)
      throw outOfMemory(this.backend, `a tensor of ${wanted} bytes is past the limit of ${bufferBytes}`);
    const bytes =
      wanted <= GRAIN ? GRAIN : Math.min(sizeClass(wanted), Math.ceil(bufferBytes / GRAIN) * GRAIN);
    const block = this.#reuse(bytes) ?? { buffer: this.#allocate(bytes), bytes };
    this.#live.add(block);
    this.liveBytes += bytes;
    this.peakBytes = Math.max(this.peakBytes, this.liveBytes);
    return block;
  }

  release(block: Block): void {
    if (!this.#live.delete(block)) return;
    this.liveBytes -= block.bytes;
    this.pooledBytes += block.bytes;
    this.#idle.push(block);
    this.#trim(Math.min(MAX_POOLED_BYTES, this.backend.limits.totalBytes / 4));
  }

  releaseAll(): void {
    for (const block of this.#live) this.release(block);
    this.#trim(0);
  }

  #reuse(bytes: number): Block | undefined {
    const index = this.#idle.findLastIndex((block) => block.bytes === bytes);
    if (index < 0) return undefined;
    this.pooledBytes -= bytes;
    return index === this.#idle.length - 1 ? this.#idle.pop() : this.#idle.splice(index, 1)[0];
  }

  #allocate(bytes: number): unknown {
    const { totalBytes } = this.backend.limits;
    const room = totalBytes - this.liveBytes - bytes;
    if (room < 0)
      throw outOfMemory(
        this.backend,
        `${bytes} bytes do not fit, with ${this.liveBytes} of ${totalBytes} in use`,
      );
    this.#trim(room);
    try {
      return this.backend.allocate(bytes);
    } catch (error) {
      if (this.#idle.length === 0) throw error;
      this.#trim(0);
      return this.backend.allocate(bytes);
    }
  }

  #trim(maxBytes: number): void {
    while (this.pooledBytes > maxBytes || this.#idle.length > MAX_POOLED_BLOCKS) {
      const oldest = this.#idle.shift() as Block;
      this.pooledBytes -= oldest.bytes;
      this.backend.free(oldest.buffer);
    }
  }
}
