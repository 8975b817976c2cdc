// A routine runs as steps, one after another. A step is a shader over a grid of invocations that share nothing.
import type { DType } from "@opfuse/core";
import type { AroundLines, Lines } from "@opfuse/core/internal";
import type { BufferRole } from "../dispatch/buffers.js";
import type { StepWriter } from "./writer.js";

/** An operand of the routine, or a dense array in a level of scratch. */
export interface StepArray extends Lines, BufferRole {}

export interface Step {
  /** With the arrays' dtypes, it spells out all that the code depends on. */
  readonly description: string;
  readonly grid: AroundLines;
  readonly arrays: Readonly<Record<string, StepArray | undefined>>;
  readonly parameters: Readonly<Record<string, number>>;
  write(writer: StepWriter): void;
}

export const asInput = (lines: Lines): StepArray => ({ ...lines, kind: "input" });

export const asOutput = (lines: Lines | undefined): StepArray | undefined =>
  lines && { ...lines, kind: "output" };

export function scratchArray(level: number, dtype: DType, sizes: AroundLines): StepArray {
  const [, along, inner] = sizes;
  return { kind: "scratch", buffer: level, dtype, sizes, strides: [along * inner, inner, 1], offset: 0 };
}
