// A small push, run again on buffers that it keeps. A run's bookkeeping for each tensor would take most of its time.
import type { Launch, Numeric, Tensor, TypedArray } from "@opfuse/core";
import { allocateArray, canonicalBools, checkStillWhole, HostTensor, sourceOf } from "@opfuse/core/internal";
import { scalarsOf } from "../planning/plan.js";
import { type Arguments, type BoundPlan, bindNumber } from "../running/bind.js";
import type { Block } from "../running/pool.js";
import { DeviceResidence } from "../running/residence.js";
import type { StreamHost } from "./host.js";

const MAX_BYTES = 1 << 18;

function blockOf(tensor: Tensor): Block | undefined {
  const source = sourceOf(tensor);
  return source.kind === "resident" ? (source.residence as DeviceResidence).block : undefined;
}

/** A part of a state may share its block with a result that the caller still has. */
export const canOverwrite = (part: Tensor): boolean => blockOf(part)?.holders === 1;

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

/** The buffers of a run from one state to the next: by slot, and as each step takes them. */
interface Wiring {
  readonly state: readonly Tensor[];
  readonly next: readonly Tensor[];
  readonly buffers: readonly unknown[];
  readonly steps: readonly Pick<Launch<unknown>, "inputs" | "outputs">[];
}

export class Replay {
  /** By slot, from the first run on. The states have their own. */
  #buffers: unknown[] | undefined;
  readonly #owned: DeviceResidence[] = [];
  readonly #parameters: readonly number[];
  /** Two states take turns. */
  #wirings: readonly Wiring[] = [];
  /** Results are read into these and copied out, since a new small array is slow to give its address. */
  readonly #landings: readonly TypedArray[];

  /** The plan takes `given` tensors and then the state, and its first `kept` results are the next state. */
  constructor(
    private readonly host: StreamHost,
    private readonly bound: BoundPlan,
    private readonly given: number,
    private readonly kept: number,
  ) {
    const { slots, results } = bound.plan;
    this.#parameters = bound.inputs.map(parameterIndexOf);
    this.#landings = results.slice(kept).map(({ slot, dtype }) => allocateArray(dtype, slots[slot].length));
  }

  /** `args` have host tensors. It overwrites `next`, and gives that and then the results. */
  run(
    args: Arguments,
    state: readonly Tensor[],
    next: readonly Tensor[],
    signal: AbortSignal | undefined,
  ): Promise<Tensor[]> {
    signal?.throwIfAborted();
    const numbers = this.bound.numbers.map((number) => bindNumber(number, args));
    const execute = (): Promise<Tensor[]> =>
      this.#execute(args.tensors, numbers, this.#wiring(state, next), signal);
    // An earlier call may be about to write the batch.
    return this.host.enqueue({ signal, execute, mustFollow: () => true });
  }

  dispose(): void {
    for (const residence of this.#owned) residence.dispose();
  }

  async #execute(
    batch: readonly Tensor[],
    numbers: readonly Numeric[],
    { next, buffers, steps }: Wiring,
    signal: AbortSignal | undefined,
  ): Promise<Tensor[]> {
    const { plan, inputs } = this.bound;
    const { backend } = this.host.home.pool;
    signal?.throwIfAborted();
    try {
      for (let slot = 0; slot < inputs.length; slot++) {
        const index = this.#parameters[slot];
        if (index >= this.given) continue;
        const data = this.#dataOf(index < 0 ? inputs[slot] : batch[index], slot);
        const writing = backend.write(buffers[slot], data, signal);
        if (writing) await writing;
      }
      for (let at = 0; at < steps.length; at++) {
        const { inputs, outputs } = steps[at];
        const step = plan.steps[at];
        const running = step.kernel.run({ inputs, scalars: scalarsOf(step, numbers), outputs, signal });
        if (running) await running;
      }
    } finally {
      const flushing = backend.flush?.(signal);
      if (flushing) await flushing;
    }
    const results = [...next];
    for (let at = 0; at < this.#landings.length; at++) {
      const { slot, dtype, shape } = plan.results[this.kept + at];
      const reading = backend.read(buffers[slot], this.#landings[at], signal);
      if (reading) await reading;
      results.push(new HostTensor(dtype, shape, this.#landings[at].slice()));
    }
    signal?.throwIfAborted();
    return results;
  }

  #wiring(state: readonly Tensor[], next: readonly Tensor[]): Wiring {
    const known = this.#wirings.find((wiring) => wiring.state === state && wiring.next === next);
    if (known) return known;
    const { plan } = this.bound;
    this.#buffers ??= this.#allocate();
    const buffers = [...this.#buffers];
    for (const [at, part] of next.entries()) buffers[plan.results[at].slot] = blockOf(part)?.buffer;
    for (const [slot, index] of this.#parameters.entries())
      if (index >= this.given) buffers[slot] = blockOf(state[index - this.given])?.buffer;
    const inSlot = (slot: number): unknown => buffers[slot];
    const steps = plan.steps.map(({ inputs, outputs }) => ({
      inputs: inputs.map(inSlot),
      outputs: outputs.map(inSlot),
    }));
    this.#wirings = [{ state, next, buffers, steps }, ...this.#wirings.slice(0, 1)];
    return this.#wirings[0];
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
