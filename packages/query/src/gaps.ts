// The warning for a result that NaNs have spoiled, from a table's empty cells or from the start of a shift or window.
import { type HostTensor, isTensor, type Tensor } from "@opfuse/core";
import { elementReader, isFloat, postOrder, show } from "@opfuse/core/internal";
import { callOf } from "./axes.js";
import type { BoundTable } from "./bind.js";
import { type MadeCall, takes } from "./calls.js";
import type { Warning } from "./warning.js";

/** Ops that a formula uses to be rid of NaNs. */
const FILLERS = new Set(["forwardFill", "nanToNum", "where", "isnan", "isfinite"]);

/** How many NaNs there are, in tensors that may never have been in memory whole. */
export interface NaNCounts {
  inColumn(column: HostTensor): number;
  inResult(name: string): { nans: number; size: number };
}

export const countsIn = (results: Readonly<Record<string, HostTensor>>): NaNCounts => ({
  inColumn: countNaNs,
  inResult: (name) => ({ nans: countNaNs(results[name]), size: results[name].data.length }),
});

export function countNaNs({ data, dtype }: HostTensor): number {
  if (!isFloat(dtype)) return 0;
  const read = elementReader(data, dtype);
  let count = 0;
  for (let index = 0; index < data.length; index++) if (Number.isNaN(read(index))) count++;
  return count;
}

/** Where a tensor's NaNs come from, and the first call that spread them. */
interface Gaps {
  readonly cause: string;
  readonly isInTable: boolean;
  readonly spreader?: MadeCall;
  readonly isHidden?: boolean;
}

/** For each tensor of the tables, the columns that it holds. */
function columnsByTensor(tables: readonly BoundTable[]): Map<Tensor, [string, HostTensor][]> {
  const found = new Map<Tensor, [string, HostTensor][]>();
  for (const { table, matrix } of tables) {
    const numbers = [...table.columns].filter((entry): entry is [string, HostTensor] => isTensor(entry[1]));
    for (const entry of numbers) found.set(entry[1], [entry]);
    if (matrix)
      found.set(
        matrix.tensor,
        numbers.filter(([name]) => matrix.names.includes(name)),
      );
  }
  return found;
}

function gapsIn(columns: readonly [string, HostTensor][], counts: NaNCounts): Gaps | undefined {
  for (const [name, column] of columns) {
    const count = counts.inColumn(column);
    if (count > 0)
      return { cause: `${show(name)} has ${count === 1 ? "a gap" : `${count} gaps`}`, isInTable: true };
  }
  return undefined;
}

/** What is left once the NaNs are gone. If a scan or reduction had spread them, the result is wrong and looks right. */
const hidden = (gaps: Gaps | undefined): Gaps | undefined =>
  gaps?.spreader && takes(gaps.spreader.op, "skipNaN") ? { ...gaps, isHidden: true } : undefined;

function gapsAfter(call: MadeCall, before: Gaps | undefined): Gaps | undefined {
  const { op, options } = call;
  const { name, kind } = op.op;
  if (FILLERS.has(name)) return hidden(before);
  if (takes(op, "skipNaN")) {
    if (options.skipNaN === undefined) return before && { spreader: call, ...before };
    // A scan that skips them still has them where they were.
    return kind === "scan" ? before : hidden(before);
  }
  if (name === "topk" && options.largest !== false) return before && { spreader: call, ...before };
  const isWindow = takes(op, "minCount") && !takes(op, "alpha") && options.minCount === undefined;
  if (before) return isWindow && before.isInTable ? { spreader: call, ...before } : before;
  const leavesSome = isWindow || (name === "shift" && options.fill === undefined);
  return leavesSome ? { cause: `${name} leaves NaN where it has too few rows`, isInTable: false } : undefined;
}

function warningFor(name: string, counts: NaNCounts, gaps: Gaps): Warning | undefined {
  const { cause, isInTable, spreader, isHidden } = gaps;
  const { nans, size } = counts.inResult(name);
  if (!spreader) {
    const problem = `${cause}, and ${show(name)} is all NaN. Fill the gaps with forwardFill or nanToNum.`;
    return isInTable && nans > 0 && nans === size ? { problem, remedies: [] } : undefined;
  }
  if (nans === 0 && !isHidden) return undefined;
  if (spreader.op.op.name === "topk") {
    const problem = `${cause}, and topk takes NaN for the greatest. Give it nanToNum(x, { nan: -Infinity }).`;
    return { problem, remedies: [] };
  }
  const problem = `${cause}, and ${spreader.op.op.name} carries NaN on, which spoils ${show(name)}.`;
  return takes(spreader.op, "skipNaN")
    ? { problem, remedies: [{ kind: "skipNaN", when: "to leave NaNs out" }] }
    : { problem: `${problem} Give it a minCount, or fill the gaps with forwardFill.`, remedies: [] };
}

export function gapWarnings(
  graph: Readonly<Record<string, Tensor>>,
  counts: NaNCounts,
  calls: readonly MadeCall[],
  tables: readonly BoundTable[],
): Warning[] {
  const columns = columnsByTensor(tables);
  // An op that has nothing to do gives back its operand.
  const made = calls.flatMap((call) =>
    call.results.filter((x) => !call.operands.includes(x)).map((x) => [x, call] as const),
  );
  const makers = new Map<Tensor, MadeCall>(made);
  const inputsOf = (tensor: Tensor): readonly Tensor[] => {
    const operands = makers.get(tensor)?.operands ?? [];
    return operands.length > 0 ? operands : (callOf(tensor)?.inputs ?? []);
  };
  const gaps = new Map<Tensor, Gaps | undefined>();
  function visit(tensor: Tensor): void {
    const inherited = inputsOf(tensor).flatMap((input) => gaps.get(input) ?? []);
    const before =
      inherited.find(({ spreader }) => spreader) ??
      inherited.find(({ isInTable }) => isInTable) ??
      inherited[0];
    const maker = makers.get(tensor);
    const after = maker ? gapsAfter(maker, before) : (before ?? gapsIn(columns.get(tensor) ?? [], counts));
    gaps.set(tensor, isFloat(tensor.dtype) ? after : hidden(after));
  }

  for (const [name, tensor] of Object.entries(graph)) {
    postOrder([tensor], inputsOf, (each) => gaps.has(each), visit);
    const found = gaps.get(tensor);
    const warning = found && warningFor(name, counts, found);
    if (warning) return [warning];
  }
  return [];
}
