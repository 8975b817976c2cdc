// Whether a table holds several series, as a file of several tickers does, and which way the dates of each go.
import type { LabelColumn, LoadedTable } from "@opfuse/io/internal";
import { isLabelColumn } from "./bind.js";

export const NAMES_A_SERIES =
  /ticker|symbol|^(sym|isin|cusip|ric|asset|stock|security|instrument|series)(.?id)?$/i;
/** A series has few dates twice, and series that share their dates have each at least this often, on average. */
const [MOST_TIES, LEAST_SHARING] = [0.05, 1.5];

export const labelColumns = ({ columns }: LoadedTable): [string, LabelColumn][] =>
  [...columns].filter((entry): entry is [string, LabelColumn] => isLabelColumn(entry[1]));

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

/** The text column that says which series each row belongs to, if there are several. */
export function seriesColumn(table: LoadedTable): string | undefined {
  const { rows } = table;
  const columns = labelColumns(table);
  const dates = columns.find(([name]) => table.dates.has(name))?.[1];
  const candidates = columns
    .filter(([name, column]) => !table.dates.has(name) && countOfNamed(column) > 1 && column.count < rows)
    .sort(([, a], [, b]) => a.count - b.count);
  const looksLikeOne = ([, column]: [string, LabelColumn]): boolean =>
    2 * column.count <= rows && (dates ? partsDates(column, dates, rows) : comesInBlocks(column));
  return (candidates.find(([name]) => NAMES_A_SERIES.test(name)) ?? candidates.find(looksLikeOne))?.[0];
}
