// Joins the tables that the parts of a line were folded into.
import type { Word } from "../../schedule/code.js";
import { assign, combine, type State, stateOf, variables } from "../../schedule/folds.js";
import type { Scope } from "../../schedule/scope.js";
import type { Task } from "../phases/phase.js";
import type { LoweredFold } from "./operands.js";

/** One group's place in the table of one part. */
export interface Entry {
  load(): State;
  store(state: State): void;
  isUsed(): Word;
}

/**
 * Goes through a group's entries in the order of the parts, leaves in each what came before it, and gives their total.
 * With `joins` at 0 it joins nothing, and so clears them.
 */
export function joinParts(
  task: Task<string>,
  scope: Scope,
  { fold, scans }: LoweredFold,
  entryIn: (part: Word) => Entry,
): State {
  const { vectors } = scope;
  const { code } = vectors;
  const total = variables(vectors, stateOf(scope, fold.identity));
  code.count(task.parameter("parts"), 1, (part) => {
    const [entry, before] = [entryIn(part), variables(vectors, total)];
    const join = (): void => assign(vectors, total, combine(scope, fold, before, entry.load()));
    code.when(task.parameter("joins"), scans ? () => code.when(entry.isUsed(), join) : join);
    entry.store(before);
  });
  return total;
}
