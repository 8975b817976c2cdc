// How a table writes its numbers. All of its columns have a say, whichever are read.
import { show } from "@opfuse/core/internal";
import { warning } from "../advice.js";
import type { FileOptions, ReadWarning } from "../options.js";
import type { Work } from "../pace.js";
import { type DecimalMark, fullNotation, MARKS, type Notation, numberReader } from "./cells.js";
import type { Row } from "./cursor.js";

const WHOLE = /^[-+]?\d+$/;
const SURELY_POINTED = /^[-+]?(?:\d*\.(?:\d{1,2}|\d{4,})|0\.\d+)$/;
const MAYBE_THOUSANDS = /^[-+]?[1-9]\d{0,2}\.\d{3}$/;
/** 3M alone may be a company, or three months. */
const SURELY_MULTIPLE = /[.,]\d+ ?[KMBT]$|\d ?[kK]$|\p{Sc}.*[KMBT]$/u;

const READERS = MARKS.map((mark) => numberReader(fullNotation(mark)));

/** The marks with which a cell is a number. */
export const marksFor = (cell: string): DecimalMark[] =>
  MARKS.filter((_, index) => READERS[index](cell) !== undefined);

export interface Evidence {
  readonly notation: Notation;
  /** The marks that some cell cannot do without. */
  readonly proven: ReadonlySet<DecimalMark>;
  readonly warnings: readonly ReadWarning[];
}

function* weigh(
  body: readonly Row[],
  columns: readonly number[],
): Work<{ proven: Set<DecimalMark>; multiples: boolean }> {
  const proven = new Set<DecimalMark>();
  let multiples = false;
  for (const { cells } of body) {
    for (const column of columns) {
      const cell = cells[column];
      if (WHOLE.test(cell)) continue;
      const marks = SURELY_POINTED.test(cell) ? MARKS.slice(0, 1) : marksFor(cell);
      if (marks.length === 1) proven.add(marks[0]);
      multiples ||= marks.length > 0 && SURELY_MULTIPLE.test(cell);
    }
    yield;
  }
  return { proven, multiples };
}

/** Semicolons go with decimal commas, and a program that pads to three places does not also write 980. */
function findDoubt(body: readonly Row[], columns: readonly number[], delimiter: string): ReadWarning[] {
  for (const column of columns) {
    const doubtful = body.filter(({ cells }) => MAYBE_THOUSANDS.test(cells[column]));
    const row = doubtful.find(({ cells }) => delimiter !== "," || cells[column].endsWith("0"));
    if (!row || !(delimiter === ";" || body.some(({ cells }) => WHOLE.test(cells[column])))) continue;
    return [
      warning(`line ${row.line}: ${show(row.cells[column])} is read as ${Number(row.cells[column])}.`, [
        { options: { decimal: "," }, when: "if the dot parts thousands" },
        { options: { decimal: "." }, when: "if that is right" },
      ]),
    ];
  }
  return [];
}

/** Where the columns of numbers contradict each other, those that were chosen decide. */
export function* findNotation(
  body: readonly Row[],
  numeric: readonly number[],
  chosen: readonly number[],
  delimiter: string,
  { decimal }: FileOptions,
): Work<Evidence> {
  let { proven, multiples } = yield* weigh(body, numeric);
  if (decimal) return { notation: fullNotation(decimal), proven, warnings: [] };
  if (proven.size > 1) ({ proven } = yield* weigh(body, chosen));
  // Spaces in a lone column may be the delimiter.
  const mayBeSpaced = body.some(({ cells }) => cells.length === 1 && /\d \d/.test(cells[0]));
  const notation = {
    mark: proven.has(",") ? "," : ".",
    grouping: proven.size === 1 && !mayBeSpaced,
    multiples,
  } as const;
  return { notation, proven, warnings: proven.size === 0 ? findDoubt(body, numeric, delimiter) : [] };
}
