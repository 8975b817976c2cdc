// The routines, a line at a time and in the plainest way: all that orders goes through JavaScript's stable sort.
import type { Numeric } from "@opfuse/core";
import {
  badIndexError,
  type Lines,
  type Routine,
  type RoutineCall,
  type RoutineOptions,
} from "@opfuse/core/internal";
import { type Loop, walk } from "./walk.js";

export const ROUTINES: readonly Routine[] = [
  "sort",
  "sortIds",
  "topk",
  "select",
  "selectBy",
  "rank",
  "searchsorted",
  "scatter",
  "matmul",
  "interleave",
];

/** The elements of a launch's buffers. */
export interface Buffers {
  readonly readers: readonly ((offset: number) => Numeric)[];
  readonly writers: readonly ((offset: number, value: Numeric) => void)[];
}

type Line = readonly Numeric[];

const isGap = (x: Numeric): boolean => Number.isNaN(x);
const compare = (a: Numeric, b: Numeric): number =>
  a < b ? -1 : a > b ? 1 : Number(isGap(a)) - Number(isGap(b));

const orderOf = (x: Line, descending: boolean): number[] =>
  [...x.keys()].sort((a, b) => (descending ? compare(x[b], x[a]) : compare(x[a], x[b])));

function sortedIds(ids: Line, { who, options: { count } }: RoutineCall<"sortIds">): Line[] {
  const stray = ids.find((id) => id < 0 || id >= count);
  if (stray !== undefined) throw badIndexError(count, stray, who);
  const order = orderOf(ids, false);
  return [order.map((at) => ids[at]), order, orderOf(order, false)];
}

function ranks(x: Line, { method, descending }: RoutineOptions["rank"]): Line {
  const order = orderOf(x, descending).filter((at) => !isGap(x[at]));
  const result = x.map(() => Number.NaN);
  for (let start = 0, end = 0, dense = 1; start < order.length; start = end, dense++) {
    while (end < order.length && x[order[end]] === x[order[start]]) end++;
    for (let at = start; at < end; at++)
      result[order[at]] = { average: (start + 1 + end) / 2, min: start + 1, max: end, first: at + 1, dense }[
        method
      ];
  }
  return result;
}

function selectedByGroups([x, ids, sizes, places]: readonly Line[]): Line {
  const groups = sizes.map((): Numeric[] => []);
  for (const [at, id] of ids.entries()) groups[Number(id)].push(x[at]);
  for (const group of groups) group.sort(compare);
  const each = places.length / groups.length;
  return places.map((place, at) => groups[Math.floor(at / each)][Number(place)] ?? x[0]);
}

function placeOf(value: Numeric, sorted: Line, right: boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compare(sorted[middle], value) < Number(right)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Floats add up in float64. Bigints wrap when they are stored. */
function scattered(
  [x, index, source]: readonly Line[],
  { who, options, inputs }: RoutineCall<"scatter">,
): Line {
  const result = [...x];
  const isNarrow = inputs[0].dtype.endsWith("int32");
  for (const [at, target] of index.entries()) {
    if (target < 0 || target >= x.length) throw badIndexError(x.length, target, who);
    const sum = (result[Number(target)] as number) + (source[at] as number);
    result[Number(target)] = options.add ? (isNarrow ? sum | 0 : sum) : source[at];
  }
  return result;
}

/** Each output's line, which may be longer than is wanted. */
function resultLines(call: RoutineCall<Exclude<Routine, "matmul">>, lines: readonly Line[]): Line[] {
  const [x, second] = lines;
  switch (call.routine) {
    case "sort":
    case "topk": {
      const order = orderOf(x, call.options.descending);
      return [order.map((at) => x[at]), order];
    }
    case "sortIds":
      return sortedIds(x, call);
    case "select": {
      const sorted = x.toSorted(compare);
      return [second.map((place) => sorted[Number(place)])];
    }
    case "selectBy":
      return [selectedByGroups(lines)];
    case "rank":
      return [ranks(x, call.options)];
    case "searchsorted":
      return [second.map((value) => placeOf(value, x, call.options.right))];
    case "scatter":
      return [scattered(lines, call)];
    case "interleave":
      return [lines.flat()];
  }
}

function matmul({ inputs: [a, b], outputs }: RoutineCall<"matmul">, { readers, writers }: Buffers): Loop {
  const product = outputs[0] as Lines;
  const [rows, columns] = [a, b].map(({ offset, strides }, side) => ({
    offset,
    strides: strides.with(2 - side, 0),
  }));
  const [readA, readB] = [readers[a.buffer], readers[b.buffer]];
  const depth = a.sizes[2];
  const visit = ([row, column, target]: readonly number[]): void => {
    let total = 0;
    for (let at = 0; at < depth; at++)
      total += Number(readA(row + at * a.strides[2])) * Number(readB(column + at * b.strides[1]));
    writers[product.buffer](target, total);
  };
  return walk(product.sizes, [0, 1, 2], [rows, columns, product], visit, depth);
}

export function routineLoop(call: RoutineCall, buffers: Buffers): Loop {
  if (call.routine === "matmul") return matmul(call, buffers);
  const { inputs, outputs } = call;
  const visit = (starts: readonly number[]): void => {
    const lines = inputs.map(({ buffer, sizes, strides }, index) =>
      Array.from({ length: sizes[1] }, (_, at) => buffers.readers[buffer](starts[index] + at * strides[1])),
    );
    for (const [index, line] of resultLines(call, lines).entries()) {
      const output = outputs[index];
      for (let at = 0; output && at < output.sizes[1]; at++)
        buffers.writers[output.buffer](starts[inputs.length + index] + at * output.strides[1], line[at]);
    }
  };
  const [{ sizes }] = inputs;
  const layouts = [...inputs, ...outputs.map((output) => output ?? inputs[0])];
  return walk(sizes.with(1, 1), [0, 2], layouts, visit, Math.max(...inputs.map((input) => input.sizes[1])));
}
