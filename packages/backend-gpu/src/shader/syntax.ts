// Short ways to write the IR. A plain number stands for a u32.
import type { MachineType } from "@opfuse/codegen/internal";
import type { Numeric } from "@opfuse/core";
import type { Block, Computation, FixedArray, Item, Local, Statement, Value } from "./ir.js";

export type Operand = Value | number;

export const constant = (value: Numeric, type: MachineType): Value => ({
  op: "constant",
  value,
  type,
  args: [],
});

const asValue = (operand: Operand): Value =>
  typeof operand === "number" ? constant(operand, "u32") : operand;

const binary =
  (op: Computation["op"], type?: MachineType) =>
  (a: Operand, b: Operand): Value =>
    ({ op, type: type ?? asValue(a).type, args: [asValue(a), asValue(b)] }) as Computation;

export const [add, sub, mul, div, min, and, or, xor, shiftRight, shuffleUp] = (
  ["add", "sub", "mul", "div", "min", "and", "or", "xor", "shiftRight", "shuffleUp"] as const
).map((op) => binary(op));

export const [eq, lt, le] = (["eq", "lt", "le"] as const).map((op) => binary(op, "bool"));

export const fma = (a: Value, b: Value, c: Value): Value => ({ op: "fma", type: a.type, args: [a, b, c] });

export const convert = (x: Value, type: MachineType): Value => ({ op: "convert", type, args: [x] });

export const bitcast = (x: Value, type: MachineType): Value => ({ op: "bitcast", type, args: [x] });

export const select = (condition: Value, ifTrue: Value, ifFalse: Operand): Value => ({
  op: "select",
  type: ifTrue.type,
  args: [condition, ifTrue, asValue(ifFalse)],
});

export const itemOf = (array: FixedArray, index: Operand): Item => ({
  op: "item",
  type: array.type,
  array,
  index: asValue(index),
});

export const define = (local: Local, value: Operand, op: "let" | "var" = "let"): Statement => ({
  op,
  local,
  value: asValue(value),
});

export const assign = (place: Local | Item, value: Operand): Statement => ({
  op: "assign",
  place,
  value: asValue(value),
});

export const when = (condition: Value, body: Block): Statement => ({ op: "if", condition, body });

export const loop = (counter: Local, end: Operand, step: Operand, body: Block): Statement => ({
  op: "for",
  counter,
  end: asValue(end),
  step: asValue(step),
  body,
});

export const BARRIER: Statement = { op: "barrier" };
