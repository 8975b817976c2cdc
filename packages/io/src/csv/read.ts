import { type HostTensor, OpfuseError, tensor } from "@opfuse/core";
import { allocateArray, show } from "@opfuse/core/internal";
import { setting } from "../errors.js";
import type { ReadOptions } from "../options.js";
import { readBytes, type Source } from "../source.js";
import { numberReader } from "./cells.js";
import { checkWidth, findLayout, type Layout } from "./layout.js";
import { isBlank, lineError, type Row, Rows } from "./rows.js";

/** Under the longest string that V8 can make, which is just short of 512 MiB. */
const MAX_BYTES = 500 * 2 ** 20;
const ROWS_PER_REPORT = 2 ** 14;
const TOTAL = /^(?:grand )?(?:total|sum)s?:?$/i;

function remedyFor(cell: string, column: number, { columns }: Layout, row: Row): string {
  const marks = ([".", ","] as const).filter((mark) => numberReader(mark, true)(cell) !== undefined);
  if (marks.length > 0)
    return `Use one decimal mark throughout, and name it: ${marks.map((mark) => setting("decimal", mark)).join(" or ")}.`;
  if (/\d\s+[-+.\d]/.test(cell) && row.cells.length === 1)
    return `If spaces part the cells, set ${setting("delimiter", " ")}.`;
  const remedies = ["Correct or empty the cell", "choose the columns (--columns)"];
  if (column === columns[0] && columns.length > 1)
    remedies.push(`set ${setting("labels", column + 1)} if the column holds labels`);
  return `${remedies.join(", or ")}.`;
}

export async function readCsv(source: Source, options: ReadOptions): Promise<HostTensor<"float64">> {
  if (source.size > MAX_BYTES) {
    throw new OpfuseError(
      "LIMIT",
      `${source.size} bytes of CSV are past the limit of ${MAX_BYTES}. Split it, or use .npy.`,
    );
  }
  const rows = new Rows(
    new TextDecoder(options.encoding).decode(await readBytes(source, 0, source.size)),
    options,
  );
  const layout = findLayout(rows.sample(), options);
  const { header, first, width, columns, labelled, read } = layout;

  let values = allocateArray("float64", columns.length);
  let [count, kept, last] = [0, 0, first];
  rows.visitWhile((row, fraction) => {
    const blank = isBlank(row);
    // A row of empty cells keeps its place as NaN, unless it lacks a label, is short or pads the table's edge.
    if (row.line <= (header?.line ?? first.line - 1) || (blank && (labelled || row.cells.length < width)))
      return true;
    if (!blank) checkWidth(row, header ?? first, width);
    if ((count + 1) * columns.length > values.length) {
      const larger = allocateArray("float64", 2 * values.length);
      larger.set(values);
      values = larger;
    }
    for (const [index, column] of columns.entries()) {
      const cell = row.cells[column] ?? "";
      const value = read(cell);
      if (value === undefined) {
        const place = `column ${header ? show(header.cells[column]) : column}`;
        throw lineError(
          row.line,
          `${show(cell)} in ${place} is not a number. ${remedyFor(cell, column, layout, row)}`,
        );
      }
      values[count * columns.length + index] = value;
    }
    if (++count % ROWS_PER_REPORT === 0) options.onProgress?.(fraction);
    if (!blank) [kept, last] = [count, row];
    return true;
  });
  if (options.skipFooter === undefined && TOTAL.test(last.cells[0])) {
    const remedy = `Set ${setting("skipFooter", 1)} to leave it out, or 0 to keep it.`;
    throw lineError(last.line, `the row ${show(last.cells[0])} may only sum up the others. ${remedy}`);
  }
  const shape = columns.length === 1 ? [kept] : [kept, columns.length];
  return tensor(values.subarray(0, kept * columns.length), { shape });
}
