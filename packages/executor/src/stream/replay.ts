// A small push, run again on buffers that it keeps. A run's bookkeeping for each tensor would take most of its time.
import type { Numeric, Tensor, TypedArray } from "@opfuse/core";
import { allocateArray, canonicalBools, checkStillWhole, HostTensor, sourceOf } from "@opfuse/core/internal";
import { scalarsOf } from "../planning/plan.js";
import { type Arguments, type BoundPlan, bindNumber } from "../running/bind.js";
import { DeviceResidence } from "../running/residence.js";
import type { StreamHost } from "./host.js";

const MAX_BYTES = 1 << 18;

function bufferOf(tensor: Tensor): unknown {
  const source = sourceOf(tensor);
  return source.kind === "resident" && (source.residence as DeviceResidence).block?.buffer;
}

function parameterIndexOf(input: Tensor): number {
  const source = sourceOf(input);
  return source.kind === "parameter" ? source.index : -1;
}

/** Whether a plan is small, is all on one device, and gives each of the `kept` parts of the state a buffer of its own. */
export const canReplay = ({ plan, inputs }: BoundPlan, kept: number): boolean =>
  plan.footprintBytes <= MAX_BYTES &&
  plan.steps.every(({ device }) => device === 0) &&
  plan.slots.every(({ bytes }) => bytes > 0) &&
  plan.results.slice(0, kept).every(({ copied }) => !copied) &&
  inputs.every((input) => sourceOf(input).kind !== "resident");

export class Replay {
  /** By slot, from the first run on. Those of the state change at every run. */
  #buffers: unknown[] | undefined;
  readonly #owned: DeviceResidence[] = [];
  readonly #parameters: readonly number[];

  /** The plan takes `given` tensors and then the state, and its first `kept` results are the next state. */
  constructor(
    private readonly host: StreamHost,
    private readonly bound: BoundPlan,
    private readonly given: number,
    private readonly kept: number,
  ) {
    this.#parameters = bound.inputs.map(parameterIndexOf);
  }

  /** `args` have host tensors, and then the state. It overwrites `next`, and gives that and then the results. */
  run(args: Arguments, next: readonly Tensor[], signal: AbortSignal | undefined): Promise<Tensor[]> {
    signal?.throwIfAborted();
    const numbers = this.bound.numbers.map((number) => bindNumber(number, args));
    return this.host.enqueue({ signal, execute: () => this.#execute(args.tensors, numbers, next, signal) });
  }

  dispose(): void {
    for (const residence of this.#owned) residence.dispose();
  }

  async #execute(
    tensors: readonly Tensor[],
    numbers: readonly Numeric[],
    next: readonly Tensor[],
    signal: AbortSignal | undefined,
  ): Promise<Tensor[]> {
    const { plan, inputs } = this.bound;
    const { backend } = this.host.home.pool;
    this.#buffers ??= this.#allocate();
    const buffers = this.#buffers;
    const inSlot = (slot: number): unknown => buffers[slot];
    signal?.throwIfAborted();
    for (let at = 0; at < this.kept; at++) buffers[plan.results[at].slot] = bufferOf(next[at]);
    try {
      for (let slot = 0; slot < inputs.length; slot++) {
        const index = this.#parameters[slot];
        if (index >= this.given) buffers[slot] = bufferOf(tensors[index]);
        else {
          const data = this.#dataOf(index < 0 ? inputs[slot] : tensors[index], slot);
          const writing = backend.write(buffers[slot], data, signal);
          if (writing) await writing;
        }
      }
      for (const step of plan.steps) {
        const running = step.kernel.run({
          inputs: step.inputs.map(inSlot),
          scalars: scalarsOf(step, numbers),
          outputs: step.outputs.map(inSlot),
          signal,
        });
        if (running) await running;
      }
    } finally {
      const flushing = backend.flush?.(signal);
      if (flushing) await flushing;
    }
    const results = [...next];
    for (let at = this.kept; at < plan.results.length; at++) {
      const { slot, dtype, shape } = plan.results[at];
      const data = allocateArray(dtype, plan.slots[slot].length);
      const reading = backend.read(buffers[slot], data, signal);
      if (reading) await reading;
      results.push(new HostTensor(dtype, shape, data));
    }
    signal?.throwIfAborted();
    return results;
  }

  #allocate(): unknown[] {
    const [{ plan }, { home }] = [this.bound, this.host];
    const next = plan.results.slice(0, this.kept).map(({ slot }) => slot);
    return plan.slots.map((size, slot) => {
      if (next.includes(slot) || this.#parameters[slot] >= this.given) return undefined;
      const block = home.pool.acquire(size.bytes);
      this.#owned.push(new DeviceResidence(home, size, block));
      return block.buffer;
    });
  }

  #dataOf(tensor: Tensor, slot: number): TypedArray {
    const { data, dtype } = tensor as HostTensor;
    checkStillWhole(data, this.bound.plan.slots[slot].length);
    return dtype === "bool" ? canonicalBools(data as Uint8Array) : data;
  }
}
