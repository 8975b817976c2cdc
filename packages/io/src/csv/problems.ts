// What to say of a row or a cell that does not fit the layout. Every remedy here must make it fit.
import { show } from "@opfuse/core/internal";
import { type ReadError, warning } from "../advice.js";
import type { FileOptions, ReadWarning, Remedy } from "../options.js";
import { isDate } from "../table/dates.js";
import { isGarbled, WESTERN_ENCODING } from "../table/fields.js";
import type { Misfit } from "../table/reader.js";
import { isLabel, isQuantity } from "./cells.js";
import { lineError, type Row, usedWidth } from "./cursor.js";
import { columnName, type Layout, MAX_LISTED } from "./layout.js";
import { marksFor } from "./notation.js";
import { namesTotal } from "./totals.js";

/** The cells of a column that are not numbers. */
export interface Words {
  /** That of the first. */
  readonly line: number;
  readonly texts: Set<string>;
}

export const SPACES: Remedy = { options: { delimiter: " " }, when: "if spaces part the cells" };
export const looksSpaced = ({ names }: Layout, cell: string): boolean =>
  names.length === 1 && /\S\s+[-+.]?\d/.test(cell);

export function describeWords(
  layout: Layout,
  column: number,
  { line, texts }: Words,
  options: FileOptions,
): Misfit {
  const [cell] = texts;
  const problem = `line ${line}: ${show(cell)} in ${columnName(layout, column)} is not a number.`;
  if (looksSpaced(layout, cell) && marksFor(cell).length === 0)
    return { problem, remedies: [SPACES], isNumber: true };
  const isMultiple = /\d\s?[kKMBT]$/.test(cell) && marksFor(cell).includes(layout.notation.mark);
  if (marksFor(cell).length > 0 && !isMultiple) {
    const marks = marksFor(cell).filter((mark) => [...layout.proven].every((proven) => proven === mark));
    const remedies = marks.map(
      (mark): Remedy => ({ options: { decimal: mark }, when: `if ${show(mark)} is the decimal mark` }),
    );
    if (looksSpaced(layout, cell)) remedies.unshift(SPACES);
    return {
      problem: marks.length > 0 ? problem : `${problem} Use one decimal mark throughout.`,
      remedies,
      isNumber: true,
    };
  }
  if (isGarbled(cell) && /\d/.test(cell)) return { problem, remedies: [WESTERN_ENCODING], isNumber: true };

  const remedies: Remedy[] = [];
  const areMultiples =
    isMultiple && [...texts].every((text) => marksFor(text).includes(layout.notation.mark));
  if (areMultiples)
    remedies.push({
      options: { decimal: layout.notation.mark },
      when: "if K, M, B and T stand for thousands, millions and so on",
    });
  // Where all are quantities of some other kind, NaN would only lose them.
  const isOfOtherKind =
    isQuantity(cell) &&
    /\d/.test(cell) &&
    layout.body.every(({ cells }) => marksFor(cells[column]).length === 0 || texts.has(cells[column]));
  if (texts.size <= MAX_LISTED && !areMultiples && !isOfOtherKind)
    remedies.push({
      options: { missing: [...(options.missing ?? []), ...texts] },
      when: "to read that as NaN",
    });
  const others = layout.matrix.filter((each) => each !== column);
  if (others.length > 0 && !options.columns && column === layout.matrix[0])
    remedies.push({ options: { labels: column + 1 }, when: "if the column holds labels" });
  else if (others.length > 0 && others.length <= MAX_LISTED)
    remedies.push({
      options: { columns: others.map((each) => layout.names[each] || each) },
      when: "to leave the column out",
    });
  return { problem, remedies, isNumber: areMultiples };
}

/** Whether a row that has the table's width is another header, and not data. */
export function isSecondHeader({ header, kinds, matrix }: Layout, { cells }: Row): boolean {
  const numeric = matrix.filter((column) => kinds[column] === "number");
  if (numeric.length > 0 && numeric.every((column) => cells[column] === header?.cells[column])) return true;
  const isDated = kinds.some((kind, column) => kind === "date" && isDate(cells[column]));
  const names = new Set(numeric.map((column) => cells[column]));
  return !isDated && names.size > 1 && names.size === numeric.length && [...names].every(isLabel);
}

/** A note, or the start of another table. `lines` are those from it to the end, and `rows` those before it. */
export function strayRowError(
  layout: Layout,
  row: Row,
  rows: number,
  lines: number,
  options: FileOptions,
): ReadError {
  const cells = show(row.cells.slice(0, usedWidth(row)));
  const remedies: Remedy[] = [];
  const isNames = usedWidth(row) >= layout.names.length && usedWidth(row) > 1 && !row.cells.some(isQuantity);
  if (rows > 0)
    remedies.push({
      options: { skipFooter: lines + (options.skipFooter ?? 0) },
      when: "if the table ends above it",
    });
  if (isNames && lines > rows)
    remedies.unshift({ options: { skipRows: row.line - 1 }, when: "if the table starts there" });
  return lineError(
    row.line,
    `${cells} is no row of the table that starts on line ${layout.model.line}.`,
    remedies,
  );
}

/** Whether a row of the wrong width is more likely a note than a row with a fault. */
export const isNote = (row: Row, followsGap: boolean): boolean =>
  followsGap || namesTotal(row.cells[0]) || (!row.cells.some(isQuantity) && !isDate(row.cells[0]));

export function widthError({ model, names }: Layout, { cells, line }: Row): ReadError {
  return lineError(
    line,
    `${cells.length} ${cells.length === 1 ? "cell" : "cells"}, where line ${model.line} has ${names.length}. ` +
      "Give every row the same cells, and quote any that hold the delimiter.",
  );
}

/** A comment that would pass for a row. */
export function checkComment({ names, kinds }: Layout, row: Row): ReadWarning[] {
  const numbers = row.cells.filter((_, column) => column > 0 && kinds[column] === "number");
  const fits = row.cells.length >= names.length && usedWidth(row) <= names.length;
  if (!fits || kinds[0] !== "text" || !numbers.some(isQuantity)) return [];
  return [
    warning(
      `line ${row.line}: ${show(row.cells)} is left out as a comment. If it is a row, quote its first cell.`,
    ),
  ];
}

export const blankLineWarning = (line: number, { missing = [] }: FileOptions): ReadWarning =>
  warning(`line ${line} is blank and is left out, so the rows below it move up.`, [
    { options: { missing: [...missing, ""] }, when: "if it stands for a missing number" },
  ]);
