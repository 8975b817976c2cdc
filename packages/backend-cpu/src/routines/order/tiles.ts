// A routine's lines as sheets of evenly spaced ones, and the rectangles of them that tasks take.
import { bytesPerElement, type Lines } from "@opfuse/core/internal";
import type { Code, Register, Word } from "../../schedule/code.js";
import type { Side } from "../../schedule/copies.js";
import type { Interval } from "../phases/grid.js";
import type { Extent } from "../phases/move.js";
import type { Task } from "../phases/phase.js";
import type { Memory, RoutineRun } from "../phases/run.js";

/** Lines that lie side by side in memory are taken this many at a time, so that whole cache lines are used. */
export const INTERLEAVED_LINES = 16;

export interface Sheets {
  readonly count: number;
  /** In each sheet. */
  readonly lines: number;
  /** Whether a sheet is the inner axis, rather than the outer. */
  readonly isInterleaved: boolean;
}

export function sheetsOf({ sizes: [outer, , inner] }: Lines): Sheets {
  const isInterleaved = inner > 1 && inner >= Math.min(outer, INTERLEAVED_LINES / 2);
  return { isInterleaved, count: isInterleaved ? outer : inner, lines: isInterleaved ? inner : outer };
}

/** An operand or a workspace, with its strides in bytes. */
export interface View {
  readonly memory: Memory;
  readonly sheet: number;
  readonly line: number;
  readonly along: number;
}

function viewOf(sheets: Sheets, operand: Lines, memory: Memory): View {
  const [outer, along, inner] = operand.strides.map((stride) => stride * bytesPerElement(operand.dtype));
  return {
    memory,
    along,
    sheet: sheets.isInterleaved ? outer : inner,
    line: sheets.isInterleaved ? inner : outer,
  };
}

export const inputView = (run: RoutineRun, sheets: Sheets, operand: Lines): View =>
  viewOf(sheets, operand, run.input(operand));

export const outputView = (run: RoutineRun, sheets: Sheets, operand: Lines): View =>
  viewOf(sheets, operand, run.output(operand));

export function denseView(run: RoutineRun, { count, lines }: Sheets, length: number, unit: number): View {
  const line = length * unit;
  return { memory: run.workspace(count * lines * line), along: unit, line, sheet: lines * line };
}

/** The view from one of its lines on. */
export const viewFrom = (view: View, sheet: number, line: number): View => ({
  ...view,
  memory: view.memory.at(sheet * view.sheet + line * view.line),
});

/** The view from one position along its lines on. */
export const viewAlong = (view: View, start: number): View => ({
  ...view,
  memory: view.memory.at(start * view.along),
});

type ViewParameter<Name extends string> = Name | `${Name}${"Sheet" | "Line" | "Along"}`;

export const viewParameters = <const Name extends string>(...names: Name[]): ViewParameter<Name>[] =>
  names.flatMap((name) => [name, `${name}Sheet`, `${name}Line`, `${name}Along`] as const);

/** A view that is left out must not be used. */
export function viewArguments<Name extends string>(
  views: Readonly<Record<Name, View | undefined>>,
): Record<ViewParameter<Name>, Memory | number> {
  const entries = Object.entries<View | undefined>(views).flatMap(([name, view]) => {
    const values = [view?.memory, view?.sheet, view?.line, view?.along];
    return viewParameters(name).map((parameter, at) => [parameter, values[at] ?? 0]);
  });
  return Object.fromEntries(entries);
}

export const TILE_PARAMETERS = ["lines", "tileLines", "length", "parts"] as const;
type TileParameter = (typeof TILE_PARAMETERS)[number];

export interface LineTiling {
  readonly tasks: number;
  readonly elements: number;
  readonly args: Readonly<Record<TileParameter, number>>;
}

/** Cuts each line into equal parts of at most `partLength`, and gives a task one part of up to `tileLines` lines. */
export function tiling(
  { count, lines }: Sheets,
  length: number,
  tileLines: number,
  partLength = length,
): LineTiling {
  const parts = Math.ceil(length / partLength);
  return {
    tasks: count * Math.ceil(lines / tileLines) * parts,
    elements: count * lines * length,
    args: { lines, tileLines: Math.min(tileLines, lines), length, parts },
  };
}

/** Tiles of about so many elements, for work that can cut a line anywhere. */
export function freeTiling(sheets: Sheets, length: number, elements: number): LineTiling {
  const fewest = sheets.isInterleaved ? Math.min(sheets.lines, INTERLEAVED_LINES) : 1;
  const partLength = Math.min(length, Math.floor(elements / fewest));
  return tiling(sheets, length, Math.floor(elements / partLength), partLength);
}

function equalPart(code: Code, length: Word, parts: Word, part: Word): Interval {
  const [shortest, longer] = [code.word("div", length, parts), code.word("rem", length, parts)];
  return {
    start: code.at(code.min(part, longer), part, shortest),
    length: code.add(shortest, code.lt(part, longer)),
  };
}

/** The rectangle of one task. */
export class LineTile<Name extends string> implements Extent {
  readonly lines: Register;
  readonly length: Register;
  readonly part: Register;
  /** Where along the lines it starts. */
  readonly start: Register;
  readonly #sheet: Register;
  readonly #firstLine: Register;

  /** The parts are of equal length, unless it is given its own `stretch`. */
  constructor(
    protected readonly task: Task<Name | TileParameter>,
    stretch?: Interval,
  ) {
    const { code } = task;
    const [lines, tileLines, length, parts] = TILE_PARAMETERS.map((name) => task.parameter(name));
    const bands = code.word("div", code.add(lines, code.sub(tileLines, 1)), tileLines);
    const band = code.word("div", task.index, parts);
    this.part = code.word("rem", task.index, parts);
    this.#sheet = code.word("div", band, bands);
    this.#firstLine = code.mul(code.word("rem", band, bands), tileLines);
    this.lines = code.min(tileLines, code.sub(lines, this.#firstLine));
    ({ start: this.start, length: this.length } = stretch ?? equalPart(code, length, parts, this.part));
  }

  /** The tile's lines in a view, from `start` along them. */
  side(view: Name, start: Word = this.start): Side {
    const { task } = this;
    const { code } = task;
    const [address, sheet, across, lane] = viewParameters(view).map((name) => task.parameter(name as Name));
    const first = code.at(code.at(address, this.#sheet, sheet), this.#firstLine, across);
    return { address: code.at(first, start, lane), lane, across };
  }
}
