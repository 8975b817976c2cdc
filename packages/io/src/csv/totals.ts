// Rows that sum up others, which would be counted twice.
import { show } from "@opfuse/core/internal";
import { warning } from "../advice.js";
import type { ReadWarning } from "../options.js";
import { isDate } from "../table/dates.js";
import { isMissing } from "./cells.js";
import { lineError, type Row } from "./cursor.js";
import type { Layout } from "./layout.js";

const PLAIN_TOTAL = /^(?:grand )?(?:total|sum)s?:?$/i;
const SUMMARY = /^(?:(?:sub-?|grand )?totals?|average|mean|median):?$/i;
const TOTAL_WORD =
  /\b(?:(?:sub)?totals?|sums?|total[et]|totaal|summ[ae]|(?:ins)?gesamt\w*|somme|suma|overall)\b|итого|всего|合[计計]|总计/i;

export const namesTotal = (cell: string): boolean => TOTAL_WORD.test(cell);

const summaryProblem = (label: string | undefined): string =>
  `the row ${show(label)} may only sum up the others.`;

/** Refuses a last row that sums up the others. `sums` is how many of its numbers bear that out. */
export function checkLastRow(
  { kinds, body, matrix }: Layout,
  { cells, line }: Row,
  sums: number,
): ReadWarning[] {
  const undated = cells.find((cell, column) => kinds[column] === "date" && !isDate(cell));
  const isOwn = (column: number): boolean =>
    !body.some((row) => row.line < line && namesTotal(row.cells[column] ?? ""));
  const total = cells.find((cell, column) => namesTotal(cell) && isOwn(column));
  const remedies = [
    { options: { skipFooter: 1 }, when: "to leave it out" },
    { options: { skipFooter: 0 }, when: "to keep it" },
  ];
  const [label] = cells;
  const signs = [total !== undefined, undated !== undefined, sums > 0].filter(Boolean).length;
  if (PLAIN_TOTAL.test(label) || signs > 1)
    throw lineError(line, summaryProblem(total ?? undated ?? label), remedies);
  if (kinds[0] === "date" && undated === label && !isMissing(label))
    return [warning(`line ${line}: the last row has ${show(label)} where the others have a date.`, remedies)];
  // One sum of two numbers may well be chance.
  const addsUp = sums > 0 && sums === matrix.length && (sums > 1 || body.length > 3);
  const isDoubtful = kinds[0] === "text" && (total === label || SUMMARY.test(label) || addsUp);
  return isDoubtful ? [warning(`line ${line}: ${summaryProblem(label)}`, remedies)] : [];
}

/** Among the first rows, but for the last of them. No option leaves out a row from the middle. */
export function checkSubtotals({ kinds, body }: Layout): ReadWarning[] {
  const isSubtotal = ([label]: Row["cells"]): boolean =>
    kinds[0] === "date" ? namesTotal(label) : SUMMARY.test(label);
  const row = body.slice(0, -1).find(({ cells }) => isSubtotal(cells));
  return row
    ? [
        warning(
          `line ${row.line}: ${summaryProblem(row.cells[0])} It is read like them, so remove it if it does.`,
        ),
      ]
    : [];
}
