import type { DType } from "@opfuse/core";

/**
 * Anything that advances by a stride along each axis. With `shifts`, it is moved as those nodes move their operands, and
 * what is read beyond an input's ends is arbitrary.
 */
export type Access = { readonly key: string; readonly shifts?: readonly number[] } & (
  | { readonly kind: "input" | "output"; readonly operand: number; readonly dtype: DType }
  /** The start of the row that a gather node picks from. */
  | { readonly kind: "gathered"; readonly operand: number; readonly dtype: DType; readonly node: number }
  /** An i32 with no memory behind it: the row-major position among some axes, or with `count`, their size. */
  | { readonly kind: "index"; readonly among: IndexAxes; readonly count: boolean; readonly node?: number }
);

/** `rows` are the axes that are not reduced. `source` is where a shift node reads, and `span` a node's window or delay. */
export type IndexAxes = "scan" | "reduction" | "rows" | "all" | "source" | "span";
