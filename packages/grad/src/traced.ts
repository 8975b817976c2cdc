// Elementwise derivatives are worked out once for each op and dtype, on rank-0 stand-ins. Each then becomes an op with
// that formula as its body: one node, which reads only the operands that it needs and rounds a half type once.
import { DTYPES, type DType, type Shape, type Tensor } from "@opfuse/core";
import { createOp, type Formula, interpret, sourceOf, traceFormula } from "@opfuse/core/internal";
import { applyOne, asTensors, filled, NO_ATTRS } from "@opfuse/ops/internal";
import type { Cotangent } from "./cotangent.js";

/** Gives a parameter's tensor. It is asked only for those that are read. */
export type Operands = (parameter: number) => Tensor;

export interface TracedMap {
  /** The parameters that it needs. */
  readonly reads: readonly number[];
  /** Of all the parameters. */
  readonly formula: Formula;
  apply(operands: Operands, shape: Shape): Tensor;
}

/** A formula's results, as rank-0 tensors. */
export const replay = (formula: Formula, args: readonly Tensor[]): Tensor[] =>
  interpret(formula, args, asTensors([]));

function mapOf(name: string, dtypes: readonly DType[], build: (parameters: Tensor[]) => Tensor): TracedMap {
  const whole = traceFormula(name, dtypes, (parameters) => [build(parameters)]);
  const slots = new Set([
    ...whole.results,
    ...whole.steps.flatMap((step) => ("args" in step ? step.args : [])),
  ]);
  const reads = [...dtypes.keys()].filter((parameter) => slots.has(parameter));
  const spread = (args: readonly Tensor[]): Tensor[] =>
    dtypes.map((_, parameter) => args[reads.indexOf(parameter)]);

  if (reads.length === 0 || whole.steps.length === 0) {
    return {
      reads,
      formula: whole,
      apply(operands, shape) {
        const [result] = interpret(whole, spread(reads.map(operands)), asTensors(shape));
        return sourceOf(result).kind === "number" ? filled(shape, result) : result;
      },
    };
  }
  const readDTypes = reads.map((parameter) => dtypes[parameter]);
  const body = traceFormula(name, readDTypes, (args) => replay(whole, spread(args)));
  const op = createOp({ name, kind: "map", signature: "", summary: "", dtypes: DTYPES, body: () => body });
  return {
    reads,
    formula: whole,
    apply: (operands, shape) => applyOne(op, reads.map(operands), NO_ATTRS, body.resultDTypes[0], shape),
  };
}

/** A map for each tensor that `build` gives. */
export function traceMaps(
  name: string,
  dtypes: readonly DType[],
  build: (parameters: Tensor[]) => readonly Cotangent[],
): (TracedMap | undefined)[] {
  let places: number[] = [];
  const all = traceFormula(name, dtypes, (parameters) => {
    const built = build(parameters);
    const results = built.filter((result) => result !== undefined);
    places = Array.from(built, (result) => results.indexOf(result as Tensor));
    return results;
  });
  return places.map((place) =>
    place < 0 ? undefined : mapOf(name, dtypes, (args) => replay(all, args)[place]),
  );
}
