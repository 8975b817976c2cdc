// Which rows and columns of a table hold its numbers. Where that is in doubt, the caller is asked.
import { OpfuseError } from "@opfuse/core";
import { show } from "@opfuse/core/internal";
import { setting } from "../errors.js";
import type { ReadOptions } from "../options.js";
import { isLabel, isMissing, type NumberReader, numberReader, provesDecimalComma } from "./cells.js";
import { lineError, type Row, usedWidth } from "./rows.js";

export interface Layout {
  readonly header: Row | undefined;
  /** The first row of numbers. */
  readonly first: Row;
  /** The number of cells in a row, not counting empty ones after the last column. */
  readonly width: number;
  /** The positions of the columns to read. */
  readonly columns: readonly number[];
  readonly labelled: boolean;
  readonly read: NumberReader;
}

/** Heads labels that may look like numbers: serial dates, or the row numbers that pandas and R leave unnamed. */
const INDEX_NAME = /^(?:|date|datetime|timestamp)$/i;

const isYear = (cell: string): boolean => /^(?:19|20)\d\d$/.test(cell);
const isQuantity = (cell: string): boolean => !isLabel(cell) && !isMissing(cell);

/** Counts the leading columns that hold no number, always leaving one to read. */
function countLabels(rows: readonly Row[], width: number): number {
  let count = 0;
  for (let column = 0; column < width - 1; column++) {
    const cells = rows.map((row) => row.cells[column] ?? "");
    if (cells.some(isQuantity)) break;
    if (cells.some(isLabel)) count = column + 1;
  }
  return count;
}

/** Judges the first row by the rest. */
function isHeader(top: Row, body: readonly Row[], labels: number): boolean {
  const aboveNumbers = top.cells.filter(
    (_, column) => column >= labels && body.some(({ cells }) => isQuantity(cells[column] ?? "")),
  );
  const names = (aboveNumbers.length > 0 ? aboveNumbers : top.cells.slice(labels)).filter(
    (cell) => !isMissing(cell),
  );
  const words = names.filter(isLabel);
  if (words.length > 0 && words.length === names.length) return true;

  const [corner] = top.cells;
  const lacksDate = labels > 0 && !/\d/.test(corner) && body.every(({ cells }) => /\d/.test(cells[0]));
  const namesYears = names.length > 1 && names.every(isYear) && !body[0]?.cells.some(isYear);
  const numbersColumns =
    corner === "" && names.length > 0 && names.every((name, index) => name === String(index));
  if (body.length === 0 || !(words.length > 0 || lacksDate || namesYears || numbersColumns)) return false;
  throw lineError(
    top.line,
    `${show(top.cells)} could be names or numbers. Set ${setting("header", true)} if they name the columns, or else false.`,
  );
}

/** A title is narrower than the table under it, or stands above the table's own header. */
function checkNoTitle(sample: readonly Row[], options: ReadOptions): void {
  const usual = sample.map(({ cells }) => cells.length).sort((a, b) => a - b)[sample.length >> 1];
  const body = sample.findIndex(
    ({ cells }) => cells.length === usual && cells.slice(usual > 1 ? 1 : 0).some(isQuantity),
  );
  if (body < 1) return;
  const [title] = sample;
  const width = usedWidth(sample[body]);
  const header = sample
    .slice(1, body)
    .findLast(({ cells }) => cells.length >= width && cells.slice(width > 1 ? 1 : 0, width).every(isLabel));
  // A spreadsheet pads a title with empty cells. Above labels, that looks like a row whose numbers are missing.
  const padded = options.header === undefined && usedWidth(title) === 1 && isQuantity(sample[body].cells[0]);
  const narrower = (padded ? 1 : title.cells.length) < width;
  if (!header && !(narrower && title.cells.some(isLabel))) return;

  const { line } = header ?? sample[body];
  let otherwise = "If it is a header, name every column.";
  if (header) otherwise = `If it is the header, correct or remove ${show(header.cells)} on line ${line}.`;
  else if (usual === 2 && title.cells.length === 1)
    otherwise = `If it heads one column of decimal commas, set ${setting("decimal", ",")}.`;
  throw lineError(
    title.line,
    `${show(title.cells.slice(0, usedWidth(title)))} is no part of the table that starts on line ${line}. ` +
      `If it is a title, set ${setting("skipRows", line - 1)}. ${otherwise}`,
  );
}

/** Empty cells after the last column do not count. */
export function checkWidth(row: Row, model: Row, width: number): void {
  const expected = Math.min(model.cells.length, width);
  const { length } = row.cells;
  if (length >= expected && usedWidth(row) <= expected) return;
  throw lineError(
    row.line,
    `${length} ${length === 1 ? "cell" : "cells"}, where line ${model.line} has ${expected}. ` +
      "Give every row the same cells and quote any that hold the delimiter, or set delimiter (--delimiter).",
  );
}

function pickColumn(choice: string | number, header: Row | undefined, width: number): number {
  const names = header?.cells.slice(0, width) ?? [];
  const column = typeof choice === "number" ? choice : names.indexOf(choice);
  if (column >= 0 && column < width && (typeof choice === "number" || column === names.lastIndexOf(choice)))
    return column;
  throw new OpfuseError(
    "CONFIG",
    `${column < 0 || column >= width ? "no" : "more than one"} column is ${show(choice)}. ` +
      `Use ${header ? `a name from ${show(names)}, or ` : ""}a position from 0 to ${width - 1}.`,
  );
}

export function findLayout(sample: readonly Row[], options: ReadOptions): Layout {
  checkNoTitle(sample, options);
  const [top, ...rest] = sample;
  const width = Math.max(0, ...sample.map(usedWidth));
  for (const row of sample) checkWidth(row, top, width);
  const likelyLabels = options.labels ?? countLabels(rest.length > 0 ? rest : sample, width);
  const header = top && (options.header ?? isHeader(top, rest, likelyLabels)) ? top : undefined;
  const body = header ? rest : sample;
  const hasIndex = width > 1 && header !== undefined && INDEX_NAME.test(header.cells[0]);
  const labels = options.labels ?? Math.max(countLabels(body, width), hasIndex ? 1 : 0);
  if (body.length === 0 || labels >= width)
    throw new OpfuseError(
      "FORMAT",
      "it holds no numbers. Check the file, and any rows or columns that were left out.",
    );

  const columns =
    options.columns?.map((choice) => pickColumn(choice, header, width)) ??
    Array.from({ length: width - labels }, (_, index) => labels + index);
  const hasCommas = body.some(({ cells }) =>
    columns.some((column) => provesDecimalComma(cells[column] ?? "")),
  );
  const read = numberReader(options.decimal ?? (hasCommas ? "," : "."), options.decimal !== undefined);
  return { header, first: body[0], width, columns, labelled: labels > 0, read };
}
