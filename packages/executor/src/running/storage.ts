// Where each slot's contents are during one run, and the moves between the host and the devices.
// A method gives a promise only where a backend does.
import { isTensor, type TypedArray } from "@opfuse/core";
import { allocateArray, canonicalBools, checkStillWhole, copyArray } from "@opfuse/core/internal";
import type { Slot } from "../planning/plan.js";
import type { Input } from "./bind.js";
import type { Block, Pool } from "./pool.js";
import { DeviceResidence } from "./residence.js";

/** With a fallback, a slot's contents may be on two devices at once. */
interface SlotStorage {
  readonly size: Slot;
  host?: TypedArray;
  /** The array that a result will end up in, once it is computed. */
  destination?: TypedArray;
  /** Whether that array is new, and not the caller's. */
  fresh?: boolean;
  /** Whether its block will outlive the run. */
  resident?: boolean;
  /** A resident input's block, which the run does not own. */
  readonly lent?: Block;
  /** By device. */
  readonly buffers: unknown[];
  /** By device: those of `buffers` that came from a pool. */
  readonly blocks: (Block | undefined)[];
}

function storageOf(size: Slot, input: Input | undefined): SlotStorage {
  if (input instanceof DeviceResidence)
    return { size, lent: input.block, buffers: [input.block?.buffer], blocks: [] };
  return { size, host: isTensor(input) ? undefined : input, buffers: [], blocks: [] };
}

export class Storage {
  readonly #contents: SlotStorage[];

  constructor(
    private readonly pools: readonly Pool[],
    slots: readonly Slot[],
    inputs: readonly Input[],
    /** The most that the run holds at once. */
    private readonly footprintBytes: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#contents = slots.map((size, slot) => storageOf(size, inputs[slot]));
  }

  /** Lets a backend that works in place write the slot straight into `array`. */
  setDestination(slot: number, array: TypedArray, fresh: boolean): void {
    this.#contents[slot].destination = array;
    this.#contents[slot].fresh = fresh;
  }

  setResident(slot: number): void {
    this.#contents[slot].resident = true;
  }

  /** The slot's buffer on a device. One that has none there yet is about to be written. */
  buffer(slot: number, device: number): unknown {
    const contents = this.#contents[slot];
    if (contents.buffers[device] !== undefined) return contents.buffers[device];
    const { backend } = this.pools[device];
    if (!contents.destination || !backend.borrow) return this.#allocate(slot, device);
    contents.host = this.#whole(slot, contents.destination);
    contents.buffers[device] = backend.borrow(contents.host, contents.fresh === true);
    return contents.buffers[device];
  }

  /** Makes a slot's contents available on a device. */
  bring(slot: number, device: number): void | Promise<void> {
    const { host, buffers } = this.#contents[slot];
    if (buffers[device] !== undefined) return;
    if (!host) return this.#toHost(slot).then(() => this.bring(slot, device));
    const { backend } = this.pools[device];
    if (!backend.borrow)
      return backend.write(this.#allocate(slot, device), this.#copyable(slot, host), this.signal);
    buffers[device] = backend.borrow(this.#whole(slot, host), false);
  }

  /** Fills `array` with a slot's contents. */
  deliver(slot: number, array: TypedArray): void | Promise<void> {
    const { host, buffers } = this.#contents[slot];
    if (this.#whole(slot, array).length === 0 || host === array) return;
    if (host) return copyArray(array, this.#copyable(slot, host));
    const device = buffers.findIndex((buffer) => buffer !== undefined);
    return this.pools[device].backend.read(buffers[device], array, this.signal);
  }

  /** A resident slot's block on the main device, if it has one. Resident tensors never change, so many can share it. */
  blockOf(slot: number): Block | undefined {
    const { lent, blocks } = this.#contents[slot];
    return lent ?? blocks[0];
  }

  /** Gives a slot that block, unless it is empty. */
  async upload(slot: number): Promise<Block | undefined> {
    const data = this.#copyable(slot, await this.#toHost(slot));
    if (data.length > 0) await this.pools[0].backend.write(this.#allocate(slot, 0), data, this.signal);
    return this.blockOf(slot);
  }

  free(slot: number): void {
    const { blocks } = this.#contents[slot];
    while (blocks.length > 0) {
      const block = blocks.pop();
      if (block) this.pools[blocks.length].release(block);
    }
    this.#contents[slot].host = undefined;
  }

  freeAll(): void {
    for (let slot = 0; slot < this.#contents.length; slot++) this.free(slot);
  }

  #allocate(slot: number, device: number): unknown {
    const [contents, pool] = [this.#contents[slot], this.pools[device]];
    const { bytes } = contents.size;
    const block = contents.resident ? pool.acquire(bytes) : pool.acquireBriefly(bytes, this.footprintBytes);
    contents.blocks[device] = block;
    contents.buffers[device] = block.buffer;
    return block.buffer;
  }

  async #toHost(slot: number): Promise<TypedArray> {
    const contents = this.#contents[slot];
    if (contents.host) return contents.host;
    const { dtype, length } = contents.size;
    const data = contents.destination ?? allocateArray(dtype, length);
    await this.deliver(slot, data);
    contents.host = data;
    return data;
  }

  #whole(slot: number, data: TypedArray): TypedArray {
    checkStillWhole(data, this.#contents[slot].size.length);
    return data;
  }

  /** Host data that is about to be copied byte for byte. */
  #copyable(slot: number, data: TypedArray): TypedArray {
    this.#whole(slot, data);
    return this.#contents[slot].size.dtype === "bool" ? canonicalBools(data as Uint8Array) : data;
  }
}
