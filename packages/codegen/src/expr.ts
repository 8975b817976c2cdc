// What a kernel computes for one element: a DAG of typed expressions on machine types.
import type { DType, Numeric } from "@opfuse/core";
import { postOrder } from "@opfuse/core/internal";
import type { Access } from "./access.js";

/** Narrow integers are held in i32 and half types in f32, and are brought back into range after each op. */
export type MachineType = "bool" | "i32" | "u32" | "i64" | "u64" | "f32" | "f64";

const MACHINE_TYPES: Readonly<Record<DType, MachineType>> = {
  bool: "bool",
  int8: "i32",
  uint8: "i32",
  int16: "i32",
  uint16: "i32",
  int32: "i32",
  uint32: "u32",
  int64: "i64",
  uint64: "u64",
  float16: "f32",
  bfloat16: "f32",
  float32: "f32",
  float64: "f64",
};

export const machineTypeOf = (dtype: DType): MachineType => MACHINE_TYPES[dtype];
export const isFloatType = (type: MachineType): boolean => type === "f32" || type === "f64";
export const isWideType = (type: MachineType): boolean => type.endsWith("64");

/** Both operands and the result have one machine type. Integers wrap; `max` and `min` are IEEE 754's, so NaN wins. */
export type Arithmetic = "add" | "sub" | "mul" | "div" | "max" | "min" | "and" | "or" | "xor";
export type Comparison = "eq" | "lt" | "le";

export type Operation =
  | { readonly op: Arithmetic | Comparison | "neg" | "abs" | "sqrt" | "not" | "bitcast" }
  /** `a * b + c`, rounded once. Only for targets that have it. */
  | { readonly op: "fma" }
  /** Numeric conversion, to nearest even. A float that becomes an integer is in range, and truncates. */
  | { readonly op: "convert" }
  /** `shr` is arithmetic on signed types and logical on unsigned ones. */
  | { readonly op: "shl" | "shr"; readonly by: number }
  /**
   * (condition, ifTrue, ifFalse). With `rare`, the condition seldom holds, and `ifTrue` is worth a branch. With `atEdge`,
   * it follows from the position alone, and holds nowhere between two positions at which it does not.
   */
  | { readonly op: "select" | "rare"; readonly atEdge?: true }
  /** Something that only one target has, put there by that target's own hooks. */
  | { readonly op: "intrinsic"; readonly name: string }
  | { readonly op: "constant"; readonly value: Numeric }
  /** One of the group's run-time numbers. A bool arrives as an i32. */
  | { readonly op: "scalar"; readonly index: number }
  /** The access's element at this position: from memory, widened to its machine type, or the index itself. */
  | { readonly op: "read"; readonly access: Access }
  /** (index). An index out of range must be reported, and must not be read. */
  | { readonly op: "gather"; readonly access: Access }
  /** Part of a fold's state, which the schedule supplies. */
  | { readonly op: "variable"; readonly serial: number };

export type Expr = Operation & {
  readonly id: number;
  readonly type: MachineType;
  readonly args: readonly Expr[];
  /** The same for every element, so it can be computed before the loop. */
  readonly uniform: boolean;
  /** The most operations in a chain that ends with it, on the ordinary path. */
  readonly depth: number;
};

/** What a `rare` does in its seldom case is laid out later, behind a branch. */
export const eagerArgs = ({ op, args }: Pick<Expr, "op" | "args">): readonly Expr[] =>
  op === "rare" ? [args[0], args[2]] : args;

/** Everything that `roots` depend on, arguments first. */
export function reachable(
  roots: readonly Expr[],
  argsOf = ({ args }: Expr): readonly Expr[] => args,
): Set<Expr> {
  const found = new Set<Expr>();
  postOrder(
    roots,
    argsOf,
    (expr) => found.has(expr),
    (expr) => found.add(expr),
  );
  return found;
}
