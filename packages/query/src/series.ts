// Whether a table holds several series, as a file of several tickers does, and which way the dates of each go.
import type { HostTensor } from "@opfuse/core";
import type { Column, LabelColumn, LoadedTable } from "@opfuse/io/internal";
import { isLabelColumn } from "./bind.js";
import { asLabels } from "./numeric-keys.js";

export const NAMES_A_SERIES =
  /ticker|symbol|^(sym|isin|cusip|ric|asset|stock|security|instrument|series)(.?id)?$/i;
const NAMES_A_CODE = /^(ticker|symbol|cusip|permno|gvkey|code|id)$|[_ ](id|code)$/i;
/** Of the dates, where all series have a row for nearly each. */
const LEAST_REGULAR = 0.6;
const SAMPLE_ROWS = 2 ** 15;
/** A series has few dates twice, and series that share their dates have each at least this often, on average. */
const [MOST_TIES, LEAST_SHARING] = [0.05, 1.5];

export function keyColumn({ columns }: LoadedTable, name: string): LabelColumn {
  const column = columns.get(name) as Column;
  return isLabelColumn(column) ? column : asLabels(column);
}

/** Those of text and of dates, even of dates that are numbers, and any others that `also` picks. */
export const labelColumns = (table: LoadedTable, also = (_name: string) => false): [string, LabelColumn][] =>
  [...table.columns]
    .filter(([name, column]) => isLabelColumn(column) || table.dates.has(name) || also(name))
    .map(([name]) => [name, keyColumn(table, name)]);

const countOfNamed = ({ labels, count }: LabelColumn): number => (labels.at(-1) === null ? count - 1 : count);

export interface Steps {
  readonly rises: number;
  readonly ties: number;
  readonly falls: number;
}

/** How each row's date stands to the one before it in its group. Rows without a date are passed over. */
export function stepsOf(dates: LabelColumn, groups?: LabelColumn): Steps {
  const [ids, groupIds, named] = [dates.ids.data, groups?.ids.data, countOfNamed(dates)];
  const latest = new Int32Array(groups?.count ?? 1).fill(-1);
  let [rises, ties, falls] = [0, 0, 0];
  for (let row = 0; row < ids.length; row++) {
    const [id, group] = [ids[row], groupIds?.[row] ?? 0];
    if (id === named) continue;
    const before = latest[group];
    latest[group] = id;
    if (before < 0) continue;
    if (id > before) rises++;
    else if (id < before) falls++;
    else ties++;
  }
  return { rises, ties, falls };
}

const goesOneWay = ({ rises, falls }: Steps): boolean => rises === 0 || falls === 0;

/** Each group's dates go one way, and either start again with the next group or are shared with it. */
function partsDates(groups: LabelColumn, dates: LabelColumn, rows: number): boolean {
  const steps = stepsOf(dates, groups);
  if (!goesOneWay(steps) || steps.ties > MOST_TIES * rows) return false;
  return rows >= LEAST_SHARING * dates.count || !goesOneWay(stepsOf(dates));
}

const comesInBlocks = ({ ids: { data }, count }: LabelColumn): boolean =>
  data.reduce((blocks, id, row) => (id === data[row - 1] ? blocks : blocks + 1), 0) === count;

/** How often each date comes, if that is the same for most of them, and more than once. A ledger's are not so regular. */
export function rowsPerDate({ ids, count }: LabelColumn): number | undefined {
  const rows = new Int32Array(count);
  for (const id of ids.data) rows[id]++;
  const usual = rows.toSorted()[count >> 1];
  const regular = rows.filter((each) => each === usual).length;
  return usual > 1 && regular > 1 && regular >= LEAST_REGULAR * count ? usual : undefined;
}

/** Spares a column of row numbers the sort that would find it has no groups. */
function repeatsEarly({ data }: HostTensor): boolean {
  const top = data.subarray(0, SAMPLE_ROWS);
  return new Set<unknown>(top).size < top.length;
}

/** The column that says which series each row belongs to, if there are several. */
export function seriesColumn(table: LoadedTable): string | undefined {
  const { rows } = table;
  const columns = labelColumns(
    table,
    (name) => NAMES_A_CODE.test(name) && repeatsEarly(table.columns.get(name) as HostTensor),
  );
  const dates = columns.find(([name]) => table.dates.has(name))?.[1];
  const candidates = columns
    .filter(([name, column]) => !table.dates.has(name) && countOfNamed(column) > 1 && column.count < rows)
    .sort(([, a], [, b]) => a.count - b.count);
  const looksLikeOne = ([, column]: [string, LabelColumn]): boolean =>
    2 * column.count <= rows && (dates ? partsDates(column, dates, rows) : comesInBlocks(column));
  return (candidates.find(([name]) => NAMES_A_SERIES.test(name)) ?? candidates.find(looksLikeOne))?.[0];
}
