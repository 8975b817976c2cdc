// What stands above a table's rows: titles, and one or more rows of names.
import { show } from "@opfuse/core/internal";
import { warning } from "../advice.js";
import type { FileOptions, ReadWarning, Remedy } from "../options.js";
import { isDate } from "../table/dates.js";
import { isLabel, isMissing, isPlaceholder, isQuantity, mayBeGap } from "./cells.js";
import { lineError, type Row, usedWidth } from "./cursor.js";

export interface Top {
  /** It ends where the last row of names does. */
  readonly header: Row | undefined;
  readonly body: readonly Row[];
  /** Where the rows start, if they have a title and no header. */
  readonly firstLine?: number;
  readonly warnings: readonly ReadWarning[];
}

/** A number spelled some other way, or with words around it. */
const ODD_NUMBER = /^\P{L}+$|^0x[\da-f]+$|(?:^|\s)[-+]?\d+[.,]\d\S*$/iu;
/** A table of dates is looked for among so many rows at the top. */
const MAX_PREAMBLE_ROWS = 64;

const isYear = (cell: string): boolean => /^(?:19|20)\d\d$/.test(cell);
const showRow = (row: Row): string => show(row.cells.slice(0, usedWidth(row)));
const skipTo = ({ line }: Row, when: string): Remedy => ({ options: { skipRows: line - 1 }, when });

/** Judges the first row by the rest. */
function judgeFirstRow(rows: readonly Row[], options: FileOptions): Top {
  const [top, ...rest] = rows;
  const headed: Top = { header: top, body: rest, warnings: [] };
  const bare: Top = { header: undefined, body: rows, warnings: [] };
  if (!top || options.header !== undefined) return top && options.header ? headed : bare;

  const [corner] = top.cells;
  const hasNumbers = (column: number): boolean => rest.some(({ cells }) => isQuantity(cells[column] ?? ""));
  const aboveNumbers = top.cells.filter((_, column) => column >= (options.labels ?? 0) && hasNumbers(column));
  const lone = top.cells.some(isQuantity) ? top.cells.filter((cell) => !isLabel(cell)) : top.cells;
  const names = (aboveNumbers.length > 0 ? aboveNumbers : lone).filter(
    (cell) => !isMissing(cell) && !options.missing?.includes(cell),
  );
  const words = names.filter(isLabel);
  const isLabelled =
    Boolean(options.labels) || (!hasNumbers(0) && rest.some(({ cells }) => isLabel(cells[0])));
  if (isLabelled && isDate(corner) && rest.every(({ cells }) => isDate(cells[0]))) return bare;
  if (words.length > 0 && words.length === names.length) {
    if (!words.every((word) => mayBeGap(word) || ODD_NUMBER.test(word))) return headed;
    const doubt = warning(`line ${top.line}: ${showRow(top)} is taken for the names of the columns.`, [
      {
        options: { header: false, missing: [...(options.missing ?? []), ...new Set(words)] },
        when: "if it is a row with no numbers",
      },
      { options: { header: true }, when: "if that is right" },
    ]);
    return { ...headed, warnings: [doubt] };
  }

  const lacksDate = isLabelled && !/\d/.test(corner) && rest.every(({ cells }) => /\d/.test(cells[0]));
  const namesYears = names.length > 1 && names.every(isYear) && !rest[0]?.cells.some(isYear);
  const numbersColumns =
    corner === "" && names.length > 0 && names.every((name, index) => name === String(index));
  if (rest.length === 0 || !(words.length > 0 || lacksDate || namesYears || numbersColumns)) return bare;
  throw lineError(top.line, `${show(top.cells)} could be names or numbers.`, [
    { options: { header: true }, when: "if they name the columns" },
    { options: { header: false }, when: "if they are a row like the rest" },
  ]);
}

/** The first row of numbers that is as wide as most, and the first column that counts as numbers. */
function findFirstNumbers(rows: readonly Row[]): [row: number, column: number] {
  const widths = rows.filter(({ cells }) => cells.some(isQuantity)).map(({ cells }) => cells.length);
  const usual = widths.sort((a, b) => a - b)[widths.length >> 1];
  const table = rows.filter(({ cells }) => cells.length === usual);
  // A title may start with a year, so the first column counts only if the others are mostly words.
  const isWordy = ({ cells }: Row): boolean =>
    isQuantity(cells[0]) && cells.some(isLabel) && !cells.slice(1).some(isQuantity);
  const from = usual === 1 || 3 * table.filter(isWordy).length >= table.length ? 0 : 1;
  const start = rows.findIndex(({ cells }) => cells.length === usual && cells.slice(from).some(isQuantity));
  // A statement puts figures such as the balance above its table, which then starts at the first date under names.
  const dated = rows
    .slice(0, MAX_PREAMBLE_ROWS)
    .findIndex(
      ({ cells }, index) =>
        index > start + 1 &&
        isDate(cells[0]) &&
        cells.some(isQuantity) &&
        rows[index - 1].cells.slice(0, cells.length).every(isLabel),
    );
  const isPreamble =
    start >= 0 &&
    dated > 0 &&
    rows[dated].cells.length > 1 &&
    !rows.slice(start, dated).some(({ cells }) => isDate(cells[0]));
  return [isPreamble ? dated : start, from];
}

/** Without names below it or a gap, a narrow row may as well be a header that lacks some. */
function hasTitle(above: readonly Row[], first: Row, options: FileOptions): boolean {
  const [title] = above;
  // A spreadsheet pads a title with empty cells. Above labels, that looks like a row whose numbers are missing.
  const isUnlike = isQuantity(first.cells[0]) || (isDate(first.cells[0]) && !/\d/.test(title.cells[0]));
  const isPadded = options.header === undefined && usedWidth(title) === 1 && isUnlike;
  if ((isPadded ? 1 : title.cells.length) >= usedWidth(first) || !title.cells.some(isLabel)) return false;
  const isSetOff =
    first.line > above[above.length - 1].nextLine && above.every((row) => usedWidth(row) === 1);
  if (
    isSetOff &&
    first.cells.length > 2 &&
    !options.header &&
    !above.some(({ cells }) => isQuantity(cells[0]))
  )
    return true;
  const remedies = [skipTo(first, "if it is a title")];
  if (
    first.cells.length === 2 &&
    title.cells.length === 1 &&
    first.cells.every((cell) => /^[-+]?[\d.]+$/.test(cell))
  )
    remedies.push({ options: { decimal: "," }, when: "if it heads one column of decimal commas" });
  throw lineError(
    title.line,
    `${showRow(title)} is no part of the table that starts on line ${first.line}. A header must name every column, and a cell that holds the delimiter needs quotes.`,
    remedies,
  );
}

/** The first level of names that tells the columns apart, or else all of them joined. */
function joinLevels(levels: readonly Row[], width: number): string[] {
  const tellsApart = ({ cells }: Row): boolean => new Set(cells.slice(1, width)).size === width - 1;
  const level = levels.find(tellsApart);
  if (level) return [levels[0].cells[0], ...level.cells.slice(1)];
  return levels[0].cells.map((name, column) =>
    column === 0
      ? name
      : levels
          .map(({ cells }) => cells[column])
          .filter(Boolean)
          .join("_"),
  );
}

export function findTop(rows: readonly Row[], options: FileOptions): Top {
  const [start, from] = options.header === false ? [0, 0] : findFirstNumbers(rows);
  if (start < 1) return judgeFirstRow(rows, options);
  const [first, above] = [rows[start], rows.slice(0, start)];
  const width = usedWidth(first);
  const numeric = first.cells.flatMap((cell, column) =>
    (column >= from || width === 1) && isQuantity(cell) ? [column] : [],
  );
  const isName = (cell: string): boolean => isLabel(cell) && !options.missing?.includes(cell);
  const hasNames = ({ cells }: Row): boolean =>
    cells.length >= width &&
    !(width > 1 && isDate(cells[0])) &&
    numeric.some((column) => isName(cells[column]));
  const complete = above.filter(
    (row) => hasNames(row) && numeric.every((column) => isName(row.cells[column])),
  );
  const candidates = complete.length > 0 ? complete : above.filter(hasNames);
  if (candidates.length === 0) {
    return hasTitle(above, first, options)
      ? { ...judgeFirstRow(rows.slice(start), options), firstLine: first.line }
      : judgeFirstRow(rows, options);
  }

  // Above dates, a row without one is no data. Otherwise only a gap tells a header from the words above it.
  const isDated = width > 1 && isDate(first.cells[0]);
  const overDates = isDated ? candidates.findLast(({ cells }) => /date|time/i.test(cells[0])) : undefined;
  const afterGap = candidates.findLast((row) => row.line > above[above.indexOf(row) - 1]?.nextLine);
  const index = above.indexOf(overDates ?? afterGap ?? candidates[0]);
  let end = index + 1;
  while (end < start && hasNames(rows[end])) end++;
  const levels = rows.slice(index, end);
  // pandas gives the name of the index a row of its own, under names of several levels.
  const [indexName] = rows[end].cells;
  const namesIndex =
    usedWidth(rows[end]) === 1 &&
    width > 1 &&
    isLabel(indexName) &&
    !/\d/.test(indexName) &&
    (isDated || levels.length > 1);
  // Dashes with no label beside them are a row of units that has none to give.
  const lacksUnits =
    end < start &&
    (isDated || (isLabel(first.cells[0]) && rows[end].cells[0] === "")) &&
    rows[end].cells.every((cell) => cell === "" || isPlaceholder(cell));
  if (levels.length === 1 && index === 0 && !namesIndex && !lacksUnits) return judgeFirstRow(rows, options);
  if (levels.length > 1 && !(overDates || namesIndex || options.header)) {
    const [upper, lower] = [levels[0], levels[levels.length - 1]];
    const words = [
      ...new Set(
        levels
          .slice(1)
          .flatMap(({ cells }) =>
            cells.filter((cell, column) => isQuantity(first.cells[column] ?? "") && isName(cell)),
          ),
      ),
    ];
    throw lineError(
      upper.line,
      `${showRow(upper)} could name the columns, and so could ${showRow(lower)} on line ${lower.line}.`,
      [
        skipTo(lower, `if line ${lower.line} does`),
        { options: { header: true }, when: `if line ${lower.line} only adds units or the like` },
        {
          options: { missing: [...(options.missing ?? []), ...words] },
          when: `if line ${lower.line} is a row with no numbers`,
        },
      ],
    );
  }

  const cells = joinLevels(levels, width);
  if (namesIndex) cells[0] = indexName;
  const last = rows[namesIndex || lacksUnits ? end : end - 1];
  const header = { cells, line: levels[0].line, nextLine: last.nextLine };
  const figures = rows.slice(0, index).find((row) => row.cells.some(isQuantity));
  const warnings = figures
    ? [
        warning(`line ${figures.line}: ${showRow(figures)} is left out, as it stands above the header.`, [
          skipTo(header, "if that is right"),
        ]),
      ]
    : [];
  return { header, body: rows.slice(rows.indexOf(last) + 1), warnings };
}
