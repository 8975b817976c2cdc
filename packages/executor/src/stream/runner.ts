// A stream's state, and the pushes that replace it. Calls come one at a time.
import { OpfuseError, type Tensor } from "@opfuse/core";
import {
  checkOptions,
  type HostTensor,
  isPlainObject,
  ResidentTensor,
  show,
  typeOf,
} from "@opfuse/core/internal";
import { NO_ARGUMENTS } from "../bind.js";
import { fits, Tracer } from "../trace.js";
import { unflatten } from "../tree.js";
import { EVALUATE_OPTIONS, type EvaluateOptions } from "../types.js";
import { decodeState, encodeState, type SavedState } from "./format.js";
import type { StreamHost } from "./host.js";
import { Program, type State, tensorsIn } from "./program.js";

const FRESH: SavedState = { graph: null, rows: 0, carries: [] };

function isOptions(last: unknown): last is EvaluateOptions {
  return (
    isPlainObject(last) &&
    Object.keys(last).every((key) => key in EVALUATE_OPTIONS) &&
    tensorsIn([last]).length === 0
  );
}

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

/** The same lists, holding `tensors` in order. */
function regrouped<T>(state: State, tensors: readonly T[]): T[][] {
  let next = 0;
  return state.map((summary) => summary.map(() => tensors[next++]));
}

/** Computes a state, onto the host. */
export async function evaluated(host: StreamHost, state: State): Promise<HostTensor[][]> {
  return regrouped(state, (await host.submit(host.planFor(state), NO_ARGUMENTS, 0)) as HostTensor[]);
}

/** The program for some arguments. */
export function tracerOf(
  host: StreamHost,
  fn: (...args: unknown[]) => unknown,
  level?: number,
): Tracer<Program> {
  return new Tracer((parameters, owner) => {
    rowsIn(tensorsIn(parameters));
    return new Program(host, fn, parameters, owner, level);
  }, 1);
}

export class Runner {
  readonly #tracer: Tracer<Program>;
  readonly #saved: SavedState;
  /** Absent until a push has succeeded. */
  #current: { readonly program: Program; readonly state: State; readonly rows: number } | undefined;
  #isDisposed = false;

  constructor(
    private readonly host: StreamHost,
    fn: (...args: unknown[]) => unknown,
    saved: Uint8Array | undefined,
    level?: number,
  ) {
    this.#saved = saved ? decodeState(saved) : FRESH;
    this.#tracer = tracerOf(host, fn, level);
  }

  async push(given: readonly unknown[]): Promise<unknown> {
    this.#checkOpen();
    const last = given[given.length - 1];
    const options = isOptions(last) ? last : undefined;
    checkOptions("push", options, EVALUATE_OPTIONS);
    const { traced: program, args } = this.#tracer.resolve(options ? given.slice(0, -1) : given);
    const added = rowsIn(args.tensors);
    const { state, rows } = this.#current ?? (await this.#start(program));
    if (this.#current && program !== this.#current.program)
      this.#checkContinues(program, this.#current.program);

    const plan = program.planFor(added, rows, state);
    const tensors = [...args.tensors];
    for (const summary of state) tensors.push(...summary);
    const kept = added > 0 ? tensors.length - args.tensors.length : 0;
    const results = await this.host.submit(
      plan,
      { owner: args.owner, tensors, numbers: [...args.numbers, rows] },
      kept,
      options,
    );
    if (added > 0) this.#release();
    this.#current = { program, state: added > 0 ? regrouped(state, results) : state, rows: rows + added };
    return unflatten(plan.skeleton, results);
  }

  async save(): Promise<Uint8Array> {
    this.#checkOpen();
    if (!this.#current) return encodeState(this.#saved);
    const { program, state, rows } = this.#current;
    return encodeState({ graph: program.fingerprint, rows, carries: await evaluated(this.host, state) });
  }

  dispose(): void {
    this.#release();
    this.#isDisposed = true;
  }

  async #start(program: Program): Promise<{ state: State; rows: number }> {
    return { state: await evaluated(this.host, program.adopt(this.#saved)), rows: this.#saved.rows };
  }

  #checkContinues(program: Program, earlier: Program): void {
    checkLike(program.tensors, earlier.tensors);
    if (program.fingerprint === earlier.fingerprint) return;
    throw new OpfuseError(
      "CONFIG",
      "push: these arguments make another graph than the earlier ones did. Start a new stream for them.",
    );
  }

  #release(): void {
    for (const summary of this.#current?.state ?? [])
      for (const tensor of summary) if (tensor instanceof ResidentTensor) tensor.dispose();
  }

  #checkOpen(): void {
    if (this.#isDisposed)
      throw new OpfuseError("DISPOSED", "The stream was used after dispose(). Make a new one.");
  }
}
