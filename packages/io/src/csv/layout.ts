// What each column of a CSV holds, as its first rows show. Where that is in doubt, the caller is told.
import { show } from "@opfuse/core/internal";
import { warning } from "../advice.js";
import type { FileOptions, ReadWarning, Remedy } from "../options.js";
import type { Work } from "../pace.js";
import { isDate } from "../table/dates.js";
import { findColumn, isIndexName } from "../table/fields.js";
import { noNumbers } from "../table/matrix.js";
import type { Field } from "../table/table.js";
import { isLabel, isMissing, isPlaceholder, isQuantity, mayBeGap } from "./cells.js";
import { type Row, usedWidth } from "./cursor.js";
import { findTop } from "./header.js";
import { type Evidence, findNotation } from "./notation.js";
import type { Sample } from "./sample.js";

type Kind = Field["kind"];

export interface Layout extends Omit<Evidence, "warnings"> {
  readonly delimiter: string;
  readonly header: Row | undefined;
  /** The row that sets the width. */
  readonly model: Row;
  /** Where the rows start. */
  readonly firstLine: number;
  /** The first of them, as far as they have the table's width. */
  readonly body: readonly Row[];
  /** One for each cell of a row, not counting empty ones after the last column. */
  readonly names: readonly string[];
  readonly kinds: readonly Kind[];
  /** The number of leading columns that say which row is which. */
  readonly labels: number;
  /** The positions of the columns that `readTensor` gives. */
  readonly matrix: readonly number[];
  readonly warnings: readonly ReadWarning[];
  readonly matrixWarnings: readonly ReadWarning[];
}

/** A column is text if it has more than this many words for each number. */
const WORDS_PER_NUMBER = 3;
/** More would not be words for "missing", nor a list that anyone would type. */
export const MAX_LISTED = 12;
const DATE_PROBES = 16;
const CELLS_AT_ONCE = 2 ** 10;
/** An amount with words before it. */
const AMOUNT = /\d[.,]\d|^[A-Z]{3} ?-?\d+$/;

export const columnName = ({ names }: Pick<Layout, "names">, column: number): string =>
  `column ${names[column] ? show(names[column]) : column}`;

function kindOfLabels(cells: readonly string[]): Kind {
  const probes = cells.filter((cell) => !isMissing(cell)).slice(0, DATE_PROBES);
  return 2 * probes.filter(isDate).length > probes.length ? "date" : "text";
}

function kindOf(cells: readonly string[]): Kind {
  const words = cells.filter(isLabel).length;
  // TRUE and INF are also tickers.
  const hasDigits = (cell: string): boolean => /\p{Nd}/u.test(cell) && isQuantity(cell);
  return words === 0 || words <= WORDS_PER_NUMBER * cells.filter(hasDigits).length
    ? "number"
    : kindOfLabels(cells);
}

/** Counts the leading columns that hold no number. */
function countLabels(kinds: readonly Kind[], cellsOf: (column: number) => string[]): number {
  let count = 0;
  for (let column = 0; column < kinds.length - 1; column++) {
    const cells = cellsOf(column);
    if (kinds[column] === "number" && cells.some(isQuantity)) break;
    if (kinds[column] !== "number" || cells.some(isPlaceholder)) count = column + 1;
  }
  return count;
}

/** Numbers, or what may be such, in a column that `readTensor` leaves out. */
function findLeftOut(
  layout: Pick<Layout, "names" | "kinds" | "body" | "matrix">,
  { labels: from = 0, missing = [] }: FileOptions,
): ReadWarning[] {
  const { kinds, body, matrix, names } = layout;
  const warnings: ReadWarning[] = [];
  for (let column = from; column < kinds.length; column++) {
    const isIndex = column === 0 && kinds[0] === "number" && matrix[0] !== 0 && names[0] === "";
    if (kinds[column] !== "text" && !isIndex) continue;
    const holds = (test: (cell: string) => boolean): Row[] => body.filter(({ cells }) => test(cells[column]));
    const amounts = holds((cell) => AMOUNT.test(cell) && !(column < matrix[0] && /^\p{L}+\d/u.test(cell)));
    const words = [
      ...new Set(holds((cell) => isLabel(cell) && !missing.includes(cell)).map(({ cells }) => cells[column])),
    ];
    // Its numbers may start below the rows that have been seen.
    const gaps = words.length === 1 && mayBeGap(words[0]) ? holds((cell) => cell === words[0]) : [];
    const [row] = 2 * amounts.length > body.length ? amounts : isIndex ? [] : [...holds(isQuantity), ...gaps];
    if (!row) continue;
    const remedies: Remedy[] = [];
    if (isIndex) remedies.push({ options: { labels: 0 }, when: "to read it" });
    if (!isIndex && words.length <= MAX_LISTED && !words.some((word) => /\d/.test(word)))
      remedies.push({
        options: { missing: [...missing, ...words] },
        when: "to read it, with NaN for its words",
      });
    if (!isIndex)
      remedies.push({
        options: { columns: matrix.map((each) => names[each] || each) },
        when: "if that is right",
      });
    const problem = `${columnName(layout, column)} is left out as labels, though line ${row.line} has ${show(row.cells[column])} there.`;
    warnings.push(warning(problem, remedies));
  }
  return warnings;
}

export function* findLayout(sample: Sample, options: FileOptions): Work<Layout> {
  const top = findTop(sample.rows, options);
  const { header } = top;
  const model = header ?? top.body[0];
  if (!model) throw noNumbers();
  yield;
  // A row that does not fit is for the scan to refuse, which can also say what follows it.
  const fits = (row: Row): boolean =>
    row.cells.length >= usedWidth(model) && usedWidth(row) <= model.cells.length;
  const misfit = top.body.findIndex((row) => !fits(row));
  const fitting = top.body.slice(0, misfit < 0 ? undefined : misfit);
  const width = Math.max(usedWidth(model), ...fitting.map(usedWidth));
  const body = fitting.filter(({ cells }) => cells.length >= width);
  const isCaptioned = width > 1 && sample.caption.length === width && sample.caption.every(isLabel);
  const names =
    header?.cells.slice(0, width) ?? (isCaptioned ? sample.caption : new Array<string>(width).fill(""));

  const cellsOf = (column: number): string[] =>
    body.map(({ cells }) => (options.missing?.includes(cells[column]) ? "" : cells[column]));
  const kinds: Kind[] = [];
  for (let column = 0, cells = 0; column < width; column++) {
    kinds.push(kindOf(cellsOf(column)));
    cells += body.length;
    if (cells < CELLS_AT_ONCE) continue;
    cells = 0;
    yield;
  }
  const hasIndex = width > 1 && header !== undefined && isIndexName(names[0]);
  const labels = Math.min(options.labels ?? Math.max(countLabels(kinds, cellsOf), hasIndex ? 1 : 0), width);
  const chosen = options.columns?.map((choice) => findColumn(choice, names));
  for (let column = 0; column < labels; column++) {
    if (kinds[column] !== "number" || chosen?.includes(column)) continue;
    const cells = cellsOf(column);
    const kind = kindOfLabels(cells);
    if (options.labels !== undefined || kind === "date" || cells.some(isLabel)) kinds[column] = kind;
  }

  const numeric: number[] = [];
  for (let column = labels; column < width; column++) if (kinds[column] === "number") numeric.push(column);
  const matrix = chosen ?? numeric;
  const voting = chosen ? [...new Set([...numeric, ...chosen])] : numeric;
  const { warnings, ...evidence } = yield* findNotation(body, voting, matrix, sample.delimiter, options);
  const layout = {
    delimiter: sample.delimiter,
    header,
    model,
    body,
    names,
    kinds,
    labels,
    matrix,
    ...evidence,
  };
  return {
    ...layout,
    firstLine: header?.nextLine ?? top.firstLine ?? sample.firstLine,
    warnings: [...sample.warnings, ...top.warnings, ...warnings],
    matrixWarnings: chosen ? [] : findLeftOut(layout, options),
  };
}
