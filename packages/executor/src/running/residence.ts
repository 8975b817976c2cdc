import { OpfuseError, type TypedArray } from "@opfuse/core";
import { allocateArray, type Residence } from "@opfuse/core/internal";
import type { Slot } from "../planning/plan.js";
import type { Block, Pool } from "./pool.js";

/** What a resident tensor needs of its executor. */
export interface Home {
  readonly pool: Pool;
  enqueue<T>(job: () => Promise<T>): Promise<T>;
}

/** A backstop for tensors that are never disposed. It does not fire in a busy loop. */
const abandoned = new FinalizationRegistry<{ pool: Pool; block: Block }>(({ pool, block }) =>
  pool.release(block),
);

/** A resident tensor's hold on a block. That outlasts `dispose` while accepted work pins it or another tensor shares it. */
export class DeviceResidence implements Residence {
  #disposed = false;

  constructor(
    readonly home: Home,
    readonly slot: Slot,
    /** Absent for an empty tensor. */
    readonly block: Block | undefined,
  ) {
    if (block) abandoned.register(this, { pool: home.pool, block }, this);
  }

  checkUsable(home: Home): void {
    if (this.#disposed) {
      throw new OpfuseError(
        "DISPOSED",
        "A resident tensor was used after dispose(). Dispose of it after its last use.",
      );
    }
    if (home !== this.home) {
      throw new OpfuseError(
        "DEVICE",
        "A resident tensor belongs to another executor. Use await tensor.read() to move it.",
      );
    }
  }

  pin(): void {
    if (this.block) this.block.holders++;
  }

  unpin(): void {
    if (this.block) this.home.pool.release(this.block);
  }

  async read(): Promise<TypedArray> {
    this.checkUsable(this.home);
    this.pin();
    try {
      return await this.home.enqueue(async () => {
        const data = allocateArray(this.slot.dtype, this.slot.length);
        if (this.block) await this.home.pool.backend.read(this.block.buffer, data);
        return data;
      });
    } finally {
      this.unpin();
    }
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    abandoned.unregister(this);
    this.unpin();
  }
}
