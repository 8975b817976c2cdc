// What the methods of folding by groups have in common: their tasks and their parameters.
import type { Register, Word } from "../../schedule/code.js";
import { Grid, type Interval } from "../phases/grid.js";
import type { Phase, Task } from "../phases/phase.js";
import { fieldsOf, type LoweredFold, operandsOf } from "./operands.js";

/** One way to lay out the tables and fold into them. */
export interface Method {
  /** How many lines of the inner axis a task takes, and how many tables a part has along that axis. */
  readonly neighbours: number;
  readonly tables: number;
  readonly entryBytes: number;
  readonly tableAlignment: number;
  /** Of an element, in those of a plain sweep. */
  readonly cost: number;
  readonly scratchBytes: number;
  /**
   * Folds a stretch of each part into its table, and if it `finishes`, stores the result at each element.
   * The tables last, so a long part takes several rounds.
   */
  elementPhase(finishes: boolean): Phase;
  /** Joins the parts, and stores a reduction's results. */
  readonly entryPhase: Phase;
}

export const ELEMENT_GRID = new Grid(["part", "inner", "outer"]);
export const ENTRY_GRID = new Grid(["group", "inner", "outer"]);

const parametersOf = (lowered: LoweredFold, own: readonly string[]): string[] => [
  ...["tables", "tableBytes", "entries", "parts"],
  ...own,
  ...operandsOf(lowered).flatMap(fieldsOf),
];

export const elementParametersOf = (lowered: LoweredFold): string[] =>
  parametersOf(lowered, [...ELEMENT_GRID.parameters, "count", "done", "round", "origin", "direction"]);

export const entryParametersOf = (lowered: LoweredFold): string[] =>
  parametersOf(lowered, [...ENTRY_GRID.parameters, "joins"]);

/** The table of one part, among those of the `index`th line or band. */
export function tableAt(task: Task<string>, index: Word, part: Word): Register {
  const { code } = task;
  const table = code.at(part, index, task.parameter("parts"));
  return code.at(task.parameter("tables"), table, task.parameter("tableBytes"));
}

/** The positions of a part that this round takes. */
export function roundOf(task: Task<string>, part: Interval): { first: Register; end: Register } {
  const { code } = task;
  const first = code.add(part.start, task.parameter("done"));
  return {
    first,
    end: code.min(code.add(first, task.parameter("round")), code.add(part.start, part.length)),
  };
}
