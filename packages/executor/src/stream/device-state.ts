// A stream's state on its device, and the run that replaces it. Until a run has succeeded, the state is untouched.
import type { Tensor } from "@opfuse/core";
import { HostTensor, ResidentTensor } from "@opfuse/core/internal";
import { createLRU } from "lru.min";
import type { Arguments, BoundPlan } from "../running/bind.js";
import type { EvaluateOptions } from "../types.js";
import type { StreamHost } from "./host.js";
import { canOverwrite, canReplay, Replay } from "./replay.js";

const MAX_REPLAYS = 16;

const isResident = (tensor: Tensor): tensor is ResidentTensor => tensor instanceof ResidentTensor;
const isOnHost = (tensor: Tensor): boolean => tensor instanceof HostTensor;

function release(tensors: readonly Tensor[] = []): void {
  for (const tensor of tensors.filter(isResident)) tensor.dispose();
}

export class DeviceState {
  /** The state before this one, if the next can be written over it. */
  #spare: readonly Tensor[] | undefined;
  readonly #replays = createLRU<BoundPlan, Replay>({
    max: MAX_REPLAYS,
    onEviction: (_, replay) => replay.dispose(),
  });

  /** `tensors` are on the host until the first rows come. */
  constructor(
    private readonly host: StreamHost,
    public tensors: readonly Tensor[],
  ) {}

  /** Runs a plan that has no rows, and so leaves the state as it is. */
  read(bound: BoundPlan, args: Arguments, options?: EvaluateOptions): Promise<Tensor[]> {
    return this.host.submit(bound, this.#withState(args), 0, options);
  }

  /** Runs a plan whose first results are the next state. With `isFull`, that has the shapes that this one has. */
  async advance(
    bound: BoundPlan,
    args: Arguments,
    isFull: boolean,
    options?: EvaluateOptions,
  ): Promise<Tensor[]> {
    const { tensors: before, host } = this;
    const isPlain = options?.out === undefined && !options?.resident && args.tensors.every(isOnHost);
    const replay = isPlain && this.#replays.get(bound);
    if (replay && this.#spare?.every(canOverwrite)) {
      const results = await replay.run(args, before, this.#spare, options?.signal);
      this.tensors = this.#spare;
      this.#spare = before;
      return results;
    }
    const results = await host.submit(bound, this.#withState(args), before.length, options);
    this.tensors = results.slice(0, before.length);
    const repeats = isPlain && isFull && before.every(isResident) && canReplay(bound, before.length);
    release(this.#spare);
    this.#spare = repeats ? before : undefined;
    if (!repeats) release(before);
    else if (!this.#replays.has(bound))
      this.#replays.set(bound, new Replay(host, bound, args.tensors.length, before.length));
    return results;
  }

  dispose(): void {
    release(this.tensors);
    release(this.#spare);
    this.#replays.clear();
  }

  #withState(args: Arguments): Arguments {
    return { owner: args.owner, numbers: args.numbers, tensors: [...args.tensors, ...this.tensors] };
  }
}
