// One backend's buffers. Freed ones wait here for reuse, because touching new memory costs more than most kernels.
import { type Backend, OpfuseError } from "@opfuse/core";
import { roundUp } from "@opfuse/core/internal";

export interface Block {
  readonly buffer: unknown;
  readonly bytes: number;
  /** How many tensors and runs need it. Each releases it once. */
  holders: number;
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
/** Live and pooled blocks together stay within this many times the most that was recently needed at once. */
const HELD_PER_NEEDED = 3;
/** A peak counts as recent for one to two of these periods. */
const PERIOD_MS = 5000;
/** How many times larger than needed a block may be, if it is soon given back. */
const SLACK = 2;

/** Rounds up by at most a sixteenth, so that similar sizes share blocks. */
function sizeClass(bytes: number): number {
  const step = Math.max(GRAIN, 2 ** (Math.floor(Math.log2(bytes)) - 4));
  return roundUp(bytes, step);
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
  /** Each with the bytes that are needed of it. */
  readonly #live = new Map<Block, number>();
  /** Oldest first. */
  readonly #idle: Block[] = [];
  #needed = 0;
  /** The most that was needed in this period, and in the one before. */
  #peaks = [0, 0];
  #period: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly backend: Backend) {}

  get freeBytes(): number {
    return this.backend.limits.totalBytes - this.liveBytes;
  }

  acquire(wanted: number, slack = 1): Block {
    const { bufferBytes } = this.backend.limits;
    if (wanted > bufferBytes)
      throw outOfMemory(this.backend, `a tensor of ${wanted} bytes is past the limit of ${bufferBytes}`);
    const needed = Math.max(wanted, GRAIN);
    const bytes = wanted <= GRAIN ? GRAIN : Math.min(sizeClass(wanted), roundUp(bufferBytes, GRAIN));
    const block = this.#reuse(bytes, Math.max(bytes, slack * needed)) ?? this.#allocate(bytes, needed);
    block.holders++;
    this.#live.set(block, needed);
    this.#needed += needed;
    this.#peaks[0] = Math.max(this.#peaks[0], this.#needed);
    this.liveBytes += block.bytes;
    this.peakBytes = Math.max(this.peakBytes, this.liveBytes);
    return block;
  }

  /** For a run that holds at most `footprintBytes`. Any block that is nearly right serves, if the waste is sure to fit. */
  acquireBriefly(wanted: number, footprintBytes: number): Block {
    return this.acquire(wanted, SLACK * footprintBytes <= this.freeBytes ? SLACK : 1);
  }

  release(block: Block): void {
    if (--block.holders > 0) return;
    const needed = this.#live.get(block);
    if (needed === undefined) return;
    this.#live.delete(block);
    this.#needed -= needed;
    this.liveBytes -= block.bytes;
    this.pooledBytes += block.bytes;
    this.#idle.push(block);
    this.#trim(Math.min(MAX_POOLED_BYTES, this.backend.limits.totalBytes / 4));
    if (!this.#period) this.#startPeriod();
  }

  releaseAll(): void {
    for (const block of this.#live.keys()) while (block.holders > 0) this.release(block);
    this.#trim(0);
    clearTimeout(this.#period);
  }

  #startPeriod(): void {
    this.#period = setTimeout(() => {
      this.#period = undefined;
      this.#peaks = [this.#needed, this.#peaks[0]];
      this.#trim(this.#allowance(0));
      if (this.#peaks[1] > this.#needed) this.#startPeriod();
    }, PERIOD_MS);
    // A browser's timer is a number, and keeps nothing alive.
    this.#period.unref?.();
  }

  /** What may be held beside the live blocks, if `more` bytes are about to be needed. */
  #allowance(more: number): number {
    return HELD_PER_NEEDED * Math.max(...this.#peaks, this.#needed + more) - this.liveBytes;
  }

  /** The smallest idle block in a range of sizes, and of those the latest. */
  #reuse(least: number, most: number): Block | undefined {
    let best = -1;
    for (let index = this.#idle.length - 1; index >= 0 && most >= least; index--) {
      const { bytes } = this.#idle[index];
      if (bytes < least || bytes > most) continue;
      best = index;
      most = bytes - 1;
    }
    if (best < 0) return undefined;
    this.pooledBytes -= this.#idle[best].bytes;
    return best === this.#idle.length - 1 ? this.#idle.pop() : this.#idle.splice(best, 1)[0];
  }

  #allocate(bytes: number, needed: number): Block {
    const { totalBytes } = this.backend.limits;
    const room = this.freeBytes - bytes;
    if (room < 0)
      throw outOfMemory(
        this.backend,
        `${bytes} bytes do not fit, with ${this.liveBytes} of ${totalBytes} in use`,
      );
    this.#trim(Math.min(room, this.#allowance(needed) - bytes));
    const allocate = (): Block => ({ buffer: this.backend.allocate(bytes), bytes, holders: 0 });
    try {
      return allocate();
    } catch (error) {
      if (this.#idle.length === 0) throw error;
      this.#trim(0);
      return allocate();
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
