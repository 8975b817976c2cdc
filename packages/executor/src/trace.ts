// Compiled functions: traced once for each signature, then run without touching a graph again.

import { isTensor, type Numeric, OpfuseError } from "@opfuse/core";
import { lateNumberOf, numberKind, Scalar, sameShape, show, Tensor } from "@opfuse/core/internal";
import { createLRU } from "lru.min";
import type { Arguments, BoundPlan } from "./bind.js";
import { mapTree } from "./tree.js";

const MAX_TRACES = 64;

const isNumeric = (value: unknown): value is Numeric =>
  typeof value === "number" || typeof value === "bigint";

/** What the signature says of one argument. Strings, booleans and null are part of it by value. */
function describe(leaf: unknown): string {
  if (isTensor(leaf)) return `${leaf.dtype}[${leaf.shape}]`;
  if (isNumeric(leaf)) return numberKind(leaf);
  if (leaf === undefined || leaf === null || typeof leaf === "string" || typeof leaf === "boolean") {
    return `=${JSON.stringify(leaf)}`;
  }
  throw new OpfuseError(
    "DTYPE",
    `A compiled function cannot take ${show(leaf)}. Pass tensors and numbers; tensor() wraps data.`,
  );
}

interface Trace {
  readonly owner: object;
  readonly bound: BoundPlan;
  /** The arguments as `fn` saw them. */
  readonly parameters: readonly unknown[];
}

/** Whether `arg` can stand where `parameter` did, in the common case of a tensor or a number. */
function fits(arg: unknown, parameter: unknown): boolean {
  if (isTensor(arg))
    return isTensor(parameter) && arg.dtype === parameter.dtype && sameShape(arg.shape, parameter.shape);
  return isNumeric(arg) && parameter instanceof Scalar && lateNumberOf(parameter).kind === numberKind(arg);
}

export class Tracer {
  readonly #traces = createLRU<string, Trace>({ max: MAX_TRACES });
  #latest: Trace | undefined;

  constructor(
    private readonly fn: (...args: unknown[]) => unknown,
    private readonly planFor: (tree: unknown) => BoundPlan,
  ) {}

  resolve(args: readonly unknown[]): { bound: BoundPlan; args: Arguments } {
    const tensors: Tensor[] = [];
    const numbers: Numeric[] = [];
    const collect = (leaf: unknown): void => {
      if (isTensor(leaf)) tensors.push(leaf);
      else if (isNumeric(leaf)) numbers.push(leaf);
    };

    let trace = this.#latest;
    // Most calls repeat the last one's signature, and spelling it out would cost more than a small kernel.
    if (
      trace?.parameters.length === args.length &&
      trace.parameters.every((parameter, at) => fits(args[at], parameter))
    ) {
      args.forEach(collect);
    } else {
      const signature = JSON.stringify(
        mapTree(args, (leaf) => {
          collect(leaf);
          return describe(leaf);
        }),
      );
      trace = this.#traces.get(signature) ?? this.#trace(args);
      this.#traces.set(signature, trace);
      this.#latest = trace;
    }
    return { bound: trace.bound, args: { owner: trace.owner, tensors, numbers } };
  }

  #trace(args: readonly unknown[]): Trace {
    const owner = {};
    let [tensorCount, numberCount] = [0, 0];
    const parameters = mapTree(args, (leaf) => {
      if (isTensor(leaf))
        return new Tensor(leaf.dtype, leaf.shape, { kind: "parameter", owner, index: tensorCount++ });
      if (!isNumeric(leaf)) return leaf;
      const index = numberCount++;
      return new Scalar({
        owner,
        kind: numberKind(leaf),
        key: `#${index}`,
        read: (numbers) => numbers[index],
      });
    }) as unknown[];
    return { owner, parameters, bound: this.planFor(this.fn(...parameters)) };
  }
}
