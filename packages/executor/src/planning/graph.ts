import type { Layout, Node, Numeric, Value } from "@opfuse/core";
import { contiguousLayout } from "@opfuse/core/internal";
import type { Guards } from "./guards.js";

/** Nodes in dependency order. It refers to no data, so plans made from it can be kept and reused. */
export interface Graph {
  readonly inputs: readonly Value[];
  readonly nodes: readonly Node[];
  readonly results: readonly Value[];
}

/** A scalar is one of the numbers that come with each run, or a constant from an op's body. */
export interface ScalarValue extends Value {
  readonly scalar: true;
  readonly from: { readonly number: number } | { readonly constant: Numeric };
}

/** A value that lies in another's buffer. */
export interface Location extends Layout {
  readonly base: Value;
}

/** A graph with no view or concat nodes: what they said is in `locations`. */
export interface LocatedGraph extends Graph {
  readonly locations: ReadonlyMap<Value, Location>;
  /** Every decision that depends on a size or a layout goes through these. */
  readonly guards: Guards;
}

export function locate(locations: ReadonlyMap<Value, Location>, value: Value): Location {
  return locations.get(value) ?? { base: value, ...contiguousLayout(value.shape) };
}

export const baseOf = ({ locations }: LocatedGraph, value: Value): Value =>
  locations.get(value)?.base ?? value;
