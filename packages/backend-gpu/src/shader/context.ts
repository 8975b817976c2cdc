import type { Variant } from "../schedule/variant.js";
import type { Memory } from "./memory.js";
import type { RowValues } from "./row-values.js";
import { Scope } from "./scope.js";
import type { Symbols } from "./symbols.js";
import type { Task } from "./task.js";

/** What the stages of one shader have in common. */
export interface ShaderContext {
  readonly variant: Variant;
  readonly symbols: Symbols;
  readonly task: Task;
  readonly memory: Memory;
  readonly row: RowValues;
}

/** A scope that reads memory where the task starts. */
export const taskScope = ({ symbols, memory, row }: ShaderContext): Scope =>
  new Scope(symbols, { load: (...args) => memory.load(...args), recall: row.recall });
