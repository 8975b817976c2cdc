// The card's memory. The executor pools buffers, so all that is left here is that freeing takes a while.
import type { Handle } from "./abi.js";
import { isOutOfMemory } from "./status.js";
import type { Stream } from "./stream.js";

export interface DeviceBuffer {
  readonly bytes: number;
  /** Absent while it waits for the room that others are giving up. */
  address?: Handle;
}

export class Memory {
  /** Settles when all that has been freed is back with the driver, and is absent once it is. */
  #freeing: Promise<void> | undefined;

  constructor(private readonly stream: Stream) {}

  allocate(bytes: number): DeviceBuffer {
    try {
      return { bytes, address: this.#claim(bytes) };
    } catch (error) {
      if (this.#freeing && isOutOfMemory(error)) return { bytes };
      throw error;
    }
  }

  /** Every buffer has an address after this. */
  async place(buffers: readonly DeviceBuffer[], signal?: AbortSignal): Promise<void> {
    for (const buffer of buffers) {
      if (buffer.address !== undefined) continue;
      // Freeing waits for the stream too, but cannot be aborted.
      await this.stream.drain(signal);
      await this.#freeing;
      buffer.address = this.#claim(buffer.bytes);
    }
  }

  free({ address }: DeviceBuffer): void {
    if (address === undefined) return;
    const freeing = this.stream.release("cuMemFree_v2", address).then(() => {
      if (this.#freeing === freeing) this.#freeing = undefined;
    });
    this.#freeing = freeing;
  }

  #claim(bytes: number): Handle {
    return this.stream.query("cuMemAlloc_v2", (out) => [out, bytes]);
  }
}

/** Of a buffer that has been placed. */
export const addressOf = ({ address }: DeviceBuffer): Handle => address as Handle;
