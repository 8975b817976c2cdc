// A stream's state, and the pushes that replace it. Calls come one at a time.
import { OpfuseError, type Tensor } from "@opfuse/core";
import { checkOptions, show, typeOf } from "@opfuse/core/internal";
import { fits, Tracer } from "../trace.js";
import { unflatten } from "../tree.js";
import { EVALUATE_OPTIONS } from "../types.js";
import { DeviceState } from "./device-state.js";
import type { StreamHost } from "./host.js";
import { isOptions, refusingStrayOptions } from "./push-options.js";
import { decodeState, encodeState, type SavedState } from "./saving/format.js";
import { Transducer, tensorsIn } from "./transducer.js";

const FRESH: SavedState = { graph: null, rows: 0, carries: [] };

function rowsIn(tensors: readonly Tensor[]): number {
  const rows = tensors[0]?.shape[0];
  if (rows !== undefined && tensors.every(({ shape }) => shape[0] === rows)) return rows;
  throw new OpfuseError(
    "SHAPE",
    `push: got tensors of shapes ${show(tensors.map(({ shape }) => shape))}. Give one or more with the same number of rows, along axis 0, and close over any that does not grow.`,
  );
}

function checkLike(tensors: readonly Tensor[], earlier: readonly Tensor[]): void {
  const at = (tensors.length > earlier.length ? tensors : earlier).findIndex(
    (_, index) => !fits(tensors[index], earlier[index], 1),
  );
  if (at < 0) return;
  const [got, had] = [tensors[at], earlier[at]].map((x) => (x ? typeOf(x) : "missing"));
  throw new OpfuseError(
    tensors[at]?.dtype === earlier[at]?.dtype ? "SHAPE" : "DTYPE",
    `push: tensor ${at + 1} is ${got}, and was ${had}. Batches may differ only in their number of rows.`,
  );
}

/** Other numbers or strings among the arguments make another transducer, which may have the same graph. */
function checkContinues(transducer: Transducer, earlier: Transducer): void {
  checkLike(transducer.tensors, earlier.tensors);
  if (transducer.fingerprint === earlier.fingerprint) return;
  throw new OpfuseError(
    "CONFIG",
    "push: these arguments make another graph than the earlier ones did. Start a new stream for them.",
  );
}

/** The transducer for some arguments. */
export function tracerOf(
  host: StreamHost,
  fn: (...args: unknown[]) => unknown,
  level?: number,
): Tracer<Transducer> {
  return new Tracer((parameters, owner) => {
    rowsIn(tensorsIn(parameters));
    return new Transducer(host, fn, parameters, owner, level);
  }, 1);
}

interface Started {
  readonly transducer: Transducer;
  readonly state: DeviceState;
  rows: number;
  isFull: boolean;
}

export class Runner {
  readonly #tracer: Tracer<Transducer>;
  /** Absent until a push has succeeded. */
  #started: Started | undefined;
  #isDisposed = false;

  constructor(
    private readonly host: StreamHost,
    fn: (...args: unknown[]) => unknown,
    private readonly saved: Uint8Array | undefined,
    level?: number,
  ) {
    this.#tracer = tracerOf(host, refusingStrayOptions(fn), level);
  }

  async push(given: readonly unknown[]): Promise<unknown> {
    this.#checkOpen();
    const last = given[given.length - 1];
    const options = isOptions(last) ? last : undefined;
    checkOptions("push", options, EVALUATE_OPTIONS);
    const { traced: transducer, args } = this.#tracer.resolve(options ? given.slice(0, -1) : given);
    const added = rowsIn(args.tensors);
    const started = this.#started ?? (await this.#start(transducer));
    const { state, rows } = started;
    if (transducer !== started.transducer) checkContinues(transducer, started.transducer);

    started.isFull ||= transducer.isFull(state.tensors);
    const plan = transducer.planFor(added, rows, state.tensors, started.isFull);
    const counted = { owner: args.owner, tensors: args.tensors, numbers: [...args.numbers, rows] };
    const results = await (added > 0
      ? state.advance(plan, counted, started.isFull, options)
      : state.read(plan, counted, options));
    started.rows += added;
    this.#started = started;
    return unflatten(plan.skeleton, results);
  }

  async save(): Promise<Uint8Array> {
    this.#checkOpen();
    if (!this.#started) return encodeState(this.#savedState());
    const { transducer, state, rows } = this.#started;
    return encodeState(await transducer.toSaved(state.tensors, rows));
  }

  dispose(): void {
    this.#started?.state.dispose();
    this.#isDisposed = true;
  }

  #savedState(): SavedState {
    return this.saved ? decodeState(this.saved) : FRESH;
  }

  async #start(transducer: Transducer): Promise<Started> {
    const saved = this.#savedState();
    await transducer.readConstants();
    const { carries, rows } = await transducer.toSaved(transducer.adopt(saved).flat(), saved.rows);
    return { transducer, state: new DeviceState(this.host, carries.flat()), rows, isFull: false };
  }

  #checkOpen(): void {
    if (this.#isDisposed)
      throw new OpfuseError("DISPOSED", "The stream was used after dispose(). Make a new one.");
  }
}
