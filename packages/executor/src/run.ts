// One run of a plan. Promises are awaited only where a backend gives one, so a small plan runs without a pause.
import { isTensor, type Numeric, type Tensor, type TypedArray } from "@opfuse/core";
import {
  allocateArray,
  canonicalBools,
  checkStillWhole,
  copyArray,
  HostTensor,
  ResidentTensor,
} from "@opfuse/core/internal";
import { rejectOnAbort } from "./abort.js";
import { bindInput, type Input, NO_ARGUMENTS } from "./bind.js";
import { mayOverwrite } from "./out.js";
import type { Plan, PlannedKernel, Result } from "./plan.js";
import { type Block, outOfMemory, type Pool } from "./pool.js";
import { DeviceResidence, type Home } from "./residence.js";

interface Request {
  readonly plan: Plan;
  /** Lazy ones are replaced as they are computed. */
  readonly inputs: Input[];
  readonly numbers: readonly Numeric[];
  readonly resident: boolean;
  readonly out: readonly (TypedArray | undefined)[];
  readonly signal: AbortSignal | undefined;
}

/** Where one slot's contents are. With a fallback they may be on two devices at once. */
interface SlotStorage {
  host?: TypedArray;
  /** The array that a result will end up in, once it is computed. */
  destination?: TypedArray;
  /** Whether that array is new, and not the caller's. */
  fresh?: boolean;
  readonly buffers: unknown[];
  readonly blocks: (Block | undefined)[];
}

function storageOf(input: Input | undefined): SlotStorage {
  if (input instanceof DeviceResidence) return { buffers: [input.block?.buffer], blocks: [] };
  return { host: isTensor(input) ? undefined : input, buffers: [], blocks: [] };
}

export class Run {
  readonly #slots: SlotStorage[];
  /** Blocks for the resident results that are copies, by result. */
  readonly #copies: (Block | undefined)[] = [];

  constructor(
    private readonly home: Home,
    private readonly pools: readonly Pool[],
    private readonly request: Request,
    /** Computes the lazy inputs, in order, as resident tensors. */
    private readonly prelude?: Run,
  ) {
    this.#slots = request.plan.slots.map((_, slot) => storageOf(request.inputs[slot]));
  }

  /** `execute` must follow, since it unpins them. */
  pinInputs(): void {
    this.prelude?.pinInputs();
    for (const input of this.request.inputs) if (input instanceof DeviceResidence) input.pin();
  }

  async execute(): Promise<Tensor[]> {
    const { plan, resident, signal } = this.request;
    try {
      if (this.prelude) this.#adopt(await this.prelude.execute());
      signal?.throwIfAborted();
      this.#checkRoom();
      if (!plan.prepared) await this.#prepare();
      const arrays = resident ? undefined : this.#destinations();
      try {
        for (const step of plan.steps) {
          const { device } = step;
          for (const slot of step.inputs) {
            const moving = this.#bring(slot, device);
            if (moving) await moving;
          }
          signal?.throwIfAborted();
          const running = this.#launch(step);
          if (running) await running;
          for (const slot of step.frees) this.#free(slot);
        }
      } finally {
        for (const { backend } of this.pools) {
          const flushing = backend.flush?.();
          if (flushing) await flushing;
        }
      }
      for (const [index, result] of plan.results.entries()) {
        const moving = arrays ? this.#deliver(result.slot, arrays[index]) : this.#settle(result, index);
        if (moving) await moving;
      }
      signal?.throwIfAborted();
      return arrays
        ? this.#hostResults(arrays)
        : plan.results.map((result, index) => this.#residentResult(result, index));
    } finally {
      for (let slot = 0; slot < this.#slots.length; slot++) this.#free(slot);
      for (const block of this.#copies) if (block) this.home.pool.release(block);
      for (const input of this.request.inputs) if (input instanceof DeviceResidence) input.unpin();
    }
  }

  /** Nobody else holds these, so they are freed when the inputs are unpinned. */
  #adopt(computed: Tensor[]): void {
    const { inputs } = this.request;
    for (let slot = inputs.length - 1; slot >= 0; slot--) {
      if (!isTensor(inputs[slot])) continue;
      inputs[slot] = bindInput(computed.pop() as Tensor, NO_ARGUMENTS, this.home);
      this.#slots[slot] = storageOf(inputs[slot]);
    }
  }

  /** Refuses a hopeless plan before anything is compiled or allocated. */
  #checkRoom(): void {
    const { workspaceBytes, resultBytes } = this.request.plan;
    const needed = workspaceBytes + resultBytes;
    if (this.pools.some(({ backend, liveBytes }) => needed <= backend.limits.totalBytes - liveBytes)) return;
    const { backend, liveBytes } = this.home.pool;
    throw outOfMemory(
      backend,
      `the plan needs ${needed} bytes, with ${liveBytes} of ${backend.limits.totalBytes} in use`,
    );
  }

  async #prepare(): Promise<void> {
    const { plan, signal } = this.request;
    const preparing = Promise.all(plan.steps.map(({ kernel }) => kernel.prepare?.()));
    await new Promise((resolve, reject) => {
      preparing.then(resolve, reject).finally(signal && rejectOnAbort(signal, reject));
    });
    plan.prepared = true;
  }

  /** An `out` array that may overlap an input is written last, from a new array. */
  #destinations(): TypedArray[] {
    const { plan, inputs, out } = this.request;
    return plan.results.map(({ slot, copied, dtype }, index) => {
      const given = out[index];
      const isSafe = given && !mayOverwrite(given, inputs, out.length);
      const array = isSafe ? given : allocateArray(dtype, plan.slots[slot].length);
      if (!copied) {
        this.#slots[slot].destination = array;
        this.#slots[slot].fresh = !isSafe;
      }
      return array;
    });
  }

  #whole(slot: number, data: TypedArray): TypedArray {
    checkStillWhole(data, this.request.plan.slots[slot].length);
    return data;
  }

  /** Host data that is about to be copied byte for byte. */
  #copyable(slot: number, data: TypedArray): TypedArray {
    const { dtype, length } = this.request.plan.slots[slot];
    checkStillWhole(data, length);
    return dtype === "bool" ? canonicalBools(data as Uint8Array) : data;
  }

  #allocate(slot: number, device: number): unknown {
    const block = this.pools[device].acquire(this.request.plan.slots[slot].bytes);
    this.#slots[slot].blocks[device] = block;
    this.#slots[slot].buffers[device] = block.buffer;
    return block.buffer;
  }

  #free(slot: number): void {
    const { blocks } = this.#slots[slot];
    while (blocks.length > 0) {
      const block = blocks.pop();
      if (block) this.pools[blocks.length].release(block);
    }
    this.#slots[slot].host = undefined;
  }

  /** Makes a slot's contents available on a device. */
  #bring(slot: number, device: number): void | Promise<void> {
    const { host, buffers } = this.#slots[slot];
    if (buffers[device] !== undefined) return;
    if (!host) return this.#toHost(slot).then(() => this.#bring(slot, device));
    const { backend } = this.pools[device];
    if (!backend.borrow) return backend.write(this.#allocate(slot, device), this.#copyable(slot, host));
    buffers[device] = backend.borrow(this.#whole(slot, host), false);
  }

  async #toHost(slot: number): Promise<TypedArray> {
    const where = this.#slots[slot];
    if (where.host) return where.host;
    const { dtype, length } = this.request.plan.slots[slot];
    const data = where.destination ?? allocateArray(dtype, length);
    await this.#deliver(slot, data);
    where.host = data;
    return data;
  }

  #launch({ kernel, device, inputs, outputs, scalars }: PlannedKernel): void | Promise<void> {
    const { numbers, signal } = this.request;
    return kernel.run({
      inputs: inputs.map((slot) => this.#slots[slot].buffers[device]),
      scalars: scalars.map((from) => ("number" in from ? numbers[from.number] : from.constant)),
      outputs: outputs.map((slot) => this.#slots[slot].buffers[device] ?? this.#output(slot, device)),
      signal,
    });
  }

  #output(slot: number, device: number): unknown {
    const where = this.#slots[slot];
    const { backend } = this.pools[device];
    if (!where.destination || !backend.borrow) return this.#allocate(slot, device);
    where.host = this.#whole(slot, where.destination);
    where.buffers[device] = backend.borrow(where.host, where.fresh === true);
    return where.buffers[device];
  }

  #deliver(slot: number, array: TypedArray): void | Promise<void> {
    const { host, buffers } = this.#slots[slot];
    if (this.#whole(slot, array).length === 0 || host === array) return;
    if (host) return copyArray(array, this.#copyable(slot, host));
    const device = buffers.findIndex((buffer) => buffer !== undefined);
    return this.pools[device].backend.read(buffers[device], array);
  }

  #hostResults(arrays: readonly TypedArray[]): Tensor[] {
    return this.request.plan.results.map(({ slot, dtype, shape }, index) => {
      const data = this.request.out[index] ?? arrays[index];
      if (data !== arrays[index]) copyArray(this.#whole(slot, data), arrays[index]);
      return new HostTensor(dtype, shape, data);
    });
  }

  /** Gets a result into a block of its own on the main device. */
  #settle({ slot, copied }: Result, index: number): void | Promise<void> {
    const { bytes } = this.request.plan.slots[slot];
    if (bytes === 0 || (!copied && this.#slots[slot].blocks[0])) return;
    return this.#toHost(slot).then((data) => {
      const block = this.home.pool.acquire(bytes);
      if (copied) this.#copies[index] = block;
      else this.#slots[slot].blocks[0] = block;
      return this.home.pool.backend.write(block.buffer, this.#copyable(slot, data));
    });
  }

  #residentResult({ slot, copied, dtype, shape }: Result, index: number): Tensor {
    const size = this.request.plan.slots[slot];
    const blocks = copied ? this.#copies : this.#slots[slot].blocks;
    const at = copied ? index : 0;
    const block = blocks[at];
    blocks[at] = undefined;
    return new ResidentTensor(dtype, shape, new DeviceResidence(this.home, size, block));
  }
}
