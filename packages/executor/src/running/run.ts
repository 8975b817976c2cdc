// One run of a plan. Promises are awaited only where a backend gives one, so a small plan runs without a pause.
import { isTensor, type Numeric, type Tensor, type TypedArray } from "@opfuse/core";
import { allocateArray, checkStillWhole, copyArray, HostTensor, ResidentTensor } from "@opfuse/core/internal";
import { type Plan, type PlannedKernel, prepare, scalarsOf } from "../planning/plan.js";
import { bindInput, type Input, NO_ARGUMENTS } from "./bind.js";
import { mayOverwrite } from "./out.js";
import { type Block, outOfMemory, type Pool } from "./pool.js";
import type { Job } from "./queue.js";
import { DeviceResidence, type Home } from "./residence.js";
import { Storage } from "./storage.js";

interface Request {
  readonly plan: Plan;
  /** Lazy ones are replaced as they are computed. */
  readonly inputs: Input[];
  readonly numbers: readonly Numeric[];
  /** How many results, from the first, stay on the device. */
  readonly kept: number;
  readonly out: readonly (TypedArray | undefined)[];
  readonly signal: AbortSignal | undefined;
}

export class Run implements Job<Tensor[]> {
  readonly signal: AbortSignal | undefined;
  ready: Promise<unknown> | undefined;

  constructor(
    private readonly home: Home,
    private readonly pools: readonly Pool[],
    private readonly request: Request,
    /** Computes the lazy inputs, in order, as resident tensors. */
    private readonly prelude?: Run,
  ) {
    this.signal = request.signal;
  }

  /** Starts the compiling and pins the inputs. `execute` must follow, since it unpins them. */
  accept(): void {
    // Nothing is compiled for a plan that would not fit even an empty device.
    if (this.request.plan.preparation !== "done") this.#checkRoom(({ backend }) => backend.limits.totalBytes);
    this.prelude?.accept();
    const own = prepare(this.request.plan);
    this.ready = this.prelude?.ready ? Promise.all([this.prelude.ready, own]) : own;
    for (const input of this.request.inputs) if (input instanceof DeviceResidence) input.pin();
  }

  /** Resident tensors never change, so two runs meet only in the caller's arrays, and in their need for memory. */
  mustFollow(earlier: Job): boolean {
    if (!(earlier instanceof Run)) return false;
    const fitTogether = this.#footprintBytes() + earlier.#footprintBytes() <= this.home.pool.freeBytes;
    return !fitTogether || this.#overwrites(earlier) || earlier.#overwrites(this);
  }

  async execute(): Promise<Tensor[]> {
    const { plan, inputs, signal } = this.request;
    let storage: Storage | undefined;
    try {
      if (this.prelude) this.#adopt(await this.prelude.execute());
      signal?.throwIfAborted();
      if (this.ready) await this.ready;
      this.#checkRoom(({ freeBytes }) => freeBytes);
      storage = new Storage(this.pools, plan.slots, inputs, plan.footprintBytes, signal);
      const arrays = this.#destinations(storage);
      try {
        for (const step of plan.steps) {
          for (const slot of step.inputs) {
            const moving = storage.bring(slot, step.device);
            if (moving) await moving;
          }
          signal?.throwIfAborted();
          const running = this.#launch(storage, step);
          if (running) await running;
          for (const slot of step.frees) storage.free(slot);
        }
      } finally {
        for (const { backend } of this.pools) {
          const flushing = backend.flush?.(signal);
          if (flushing) await flushing;
        }
      }
      const blocks: (Block | undefined)[] = [];
      for (let index = 0; index < plan.results.length; index++) {
        const { slot } = plan.results[index];
        const array = arrays[index];
        const moving = array && storage.deliver(slot, array);
        if (moving) await moving;
        if (!array) blocks.push(storage.blockOf(slot) ?? (await storage.upload(slot)));
      }
      signal?.throwIfAborted();
      return this.#results(arrays, blocks);
    } finally {
      storage?.freeAll();
      for (const input of inputs) if (input instanceof DeviceResidence) input.unpin();
    }
  }

  #footprintBytes(): number {
    return this.request.plan.footprintBytes + (this.prelude?.request.plan.footprintBytes ?? 0);
  }

  #overwrites({ request, prelude }: Run): boolean {
    const { out } = this.request;
    const others = [request.out, request.inputs, prelude?.request.inputs ?? []];
    return out.some((array) => array && others.some((arrays) => mayOverwrite(array, arrays, out.length)));
  }

  /** Nobody else holds these, so they are freed when the inputs are unpinned. */
  #adopt(computed: Tensor[]): void {
    const { inputs } = this.request;
    for (let slot = inputs.length - 1; slot >= 0; slot--) {
      if (!isTensor(inputs[slot])) continue;
      const residence = bindInput(computed.pop() as Tensor, NO_ARGUMENTS, this.home) as DeviceResidence;
      residence.pin();
      residence.dispose();
      inputs[slot] = residence;
    }
  }

  #checkRoom(roomIn: (pool: Pool) => number): void {
    const { workspaceBytes, resultBytes } = this.request.plan;
    const needed = workspaceBytes + resultBytes;
    if (this.pools.some((pool) => needed <= roomIn(pool))) return;
    const { backend, liveBytes } = this.home.pool;
    throw outOfMemory(
      backend,
      `the plan needs ${needed} bytes, with ${liveBytes} of ${backend.limits.totalBytes} in use`,
    );
  }

  /** A resident result has none. An `out` array that may overlap an input is written last, from a new array. */
  #destinations(storage: Storage): (TypedArray | undefined)[] {
    const { plan, inputs, kept, out } = this.request;
    return plan.results.map(({ slot, copied, dtype }, index) => {
      if (index < kept) {
        storage.setResident(slot);
        return undefined;
      }
      const given = out[index];
      const isSafe = given && !mayOverwrite(given, inputs, out.length);
      const array = isSafe ? given : allocateArray(dtype, plan.slots[slot].length);
      if (!copied) storage.setDestination(slot, array, !isSafe);
      return array;
    });
  }

  #launch(storage: Storage, step: PlannedKernel): void | Promise<void> {
    const { kernel, device, inputs, outputs } = step;
    const { numbers, signal } = this.request;
    const bufferOf = (slot: number): unknown => storage.buffer(slot, device);
    return kernel.run({
      inputs: inputs.map(bufferOf),
      scalars: scalarsOf(step, numbers),
      outputs: outputs.map(bufferOf),
      signal,
    });
  }

  #results(arrays: readonly (TypedArray | undefined)[], blocks: readonly (Block | undefined)[]): Tensor[] {
    const { plan, out } = this.request;
    // This can fail, so it comes before any result holds a block.
    for (let index = 0; index < out.length; index++) {
      const [given, array] = [out[index], arrays[index]];
      if (!given || !array || given === array) continue;
      checkStillWhole(given, array.length);
      copyArray(given, array);
    }
    return plan.results.map(({ slot, dtype, shape }, index) => {
      const data = out[index] ?? arrays[index];
      if (data) return new HostTensor(dtype, shape, data);
      const residence = new DeviceResidence(this.home, plan.slots[slot], blocks[index]);
      residence.pin();
      return new ResidentTensor(dtype, shape, residence);
    });
  }
}
