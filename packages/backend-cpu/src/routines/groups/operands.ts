// A fold by groups as its phases see it, and how they read and write its operands.
import type { Access, Expr, Store, SweepFold } from "@opfuse/codegen/internal";
import type { Word } from "../../schedule/code.js";
import type { Side } from "../../schedule/copies.js";
import type { State } from "../../schedule/folds.js";
import { Scope } from "../../schedule/scope.js";
import { narrowOf } from "../../schedule/tile.js";
import { typeOf, type Vector, type Vectors, vectorType } from "../../schedule/vectors.js";
import type { Task } from "../phases/phase.js";

/** A fold, lowered as a scan of a whole axis. */
export interface LoweredFold {
  readonly key: string;
  /** Otherwise it is a reduction, whose identity may be on either side. */
  readonly scans: boolean;
  readonly fold: SweepFold;
  /** The ids, and then the operands that its elements read. */
  readonly inputs: readonly Access[];
  readonly stores: readonly Store[];
}

export const operandsOf = ({ inputs, stores }: Pick<LoweredFold, "inputs" | "stores">): Access[] => [
  ...inputs,
  ...stores.map(({ access }) => access),
];

/** The parameters that hold an operand's first element, and its three strides in bytes. */
export const fieldsOf = ({ key }: Access): string[] =>
  ["first", "outer", "along", "inner"].map((field) => `${key} ${field}`);

/** An operand from one element on. Its lanes are neighbouring lines, and the positions go across them. */
export function sideOf(task: Task<string>, access: Access, [outer, position, inner]: readonly Word[]): Side {
  const { code } = task;
  const [first, outerStride, across, lane] = fieldsOf(access).map((name) => task.parameter(name));
  const line = code.at(code.at(first, outer, outerStride), inner, lane);
  return { address: code.at(line, position, across), lane, across };
}

/** For one vector of elements. */
export const scopeOver = (
  vectors: Vectors,
  addressOf: (access: Access) => Word,
  positions: () => Vector,
): Scope =>
  new Scope(vectors, (expr) => {
    const [{ access }, type] = [expr as Extract<Expr, { op: "read" }>, vectorType(expr.type)];
    return access.kind === "index"
      ? positions()
      : vectors.load(type, addressOf(access), 0, narrowOf(access, type));
  });

export function storeResult(
  scope: Scope,
  fold: SweepFold,
  state: State,
  { access, value }: Store,
  address: Word,
): void {
  const result = scope.child().bind(fold.outcome, state).value(value);
  scope.vectors.store("store", result, address, 0, narrowOf(access, typeOf(result)));
}
