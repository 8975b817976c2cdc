// A table of results as lines to draw, with a note on whatever is left out.
import { elementReader } from "@opfuse/core/internal";
import { type Level, labelsAt, type ResultTable } from "@opfuse/query/internal";
import { counted } from "./dom.js";

const MAX_LINES = 8;
const MAX_TOPICS = 4;
const MAX_POINTS = 200_000;

export interface Line {
  readonly name: string;
  /** The column that it is of, where each of several series has a line. Those of one topic share a chart. */
  readonly topic?: string;
  /** Null at a NaN or an infinity, and undefined where the line has no row. */
  readonly heights: (number | null | undefined)[];
}

export interface Lines {
  /** What the horizontal axis is, and the label of each of its points. */
  readonly axis: string;
  readonly length: number;
  labelAt(point: number): string;
  /** The points have names, and no order that a line would show. */
  readonly areNames?: boolean;
  readonly lines: readonly Line[];
  readonly notes: readonly string[];
}

/** Before any is left out. */
interface Plan extends Omit<Lines, "lines" | "notes"> {
  readonly count: number;
  /** How many of them are drawn, if not the usual number. */
  readonly drawn?: number;
  line(index: number): Omit<Line, "heights"> & { at(point: number): number | undefined };
  readonly notes?: readonly string[];
}

function downColumns(table: ResultTable): Plan {
  const { rows, labels } = table;
  const columns = table.numbers();
  return {
    axis: labels?.levels.map(({ name }) => name).join(", ") ?? "index",
    length: rows,
    labelAt: (row) => (labels ? labelsAt(labels, row).map(String).join(" ") : String(row)),
    areNames: labels?.levels.every(({ kind }) => kind !== "date"),
    count: columns.length,
    line(index) {
      const { name, tensor, offset, stride } = columns[index];
      const read = elementReader(tensor.data, tensor.dtype);
      return { name, at: (row) => Number(read(row * stride + offset)) };
    },
  };
}

/** For a lone matrix that is wider than it is tall, and whose rows are not time. */
function alongRows(table: ResultTable): Plan {
  const down = downColumns(table);
  const [{ name, tensor, labels }] = table.results;
  const read = elementReader(tensor.data, tensor.dtype);
  const [, across] = labels;
  return {
    axis: across?.levels[0].name ?? "index",
    length: down.count,
    labelAt: (column) => (across ? labelsAt(across, column).join(" ") : String(column)),
    areNames: across?.levels[0].kind === "text",
    count: down.length,
    line: (row) => ({
      name: table.labels ? down.labelAt(row) : `${name}, row ${row}`,
      at: (column) => Number(read(row * down.count + column)),
    }),
  };
}

/** A line for each series and column, over the dates that they share. */
function bySeries(table: ResultTable, series: Level, dates: Level): Plan {
  const down = downColumns(table);
  const rowsOfSeries = new Map<number, Map<number, number>>();
  for (let row = 0; row < table.rows; row++) {
    const id = series.idAt(row);
    rowsOfSeries.set(id, (rowsOfSeries.get(id) ?? new Map()).set(dates.idAt(row), row));
  }
  const present = [...rowsOfSeries].sort(([a], [b]) => a - b);
  const repeats = present.reduce((left, [, rows]) => left - rows.size, table.rows);
  const shown = Math.min(present.length, MAX_LINES);
  return {
    axis: dates.name,
    length: dates.labels.length,
    labelAt: (id) => String(dates.labels[id]),
    count: present.length * down.count,
    drawn: shown * Math.min(down.count, MAX_TOPICS),
    line(index) {
      const [id, rows] = present[index % shown];
      const { name, at } = down.line(Math.floor(index / shown));
      return {
        name: String(series.labels[id]),
        topic: name,
        at: (date) => (rows.has(date) ? at(rows.get(date) as number) : undefined),
      };
    },
    notes: repeats > 0 ? [`${counted(repeats, "row")} whose date comes again`] : [],
  };
}

function planFor(table: ResultTable): Plan {
  const [series, dates] = ["series", "date"].map((wanted) =>
    table.labels?.levels.find(({ kind }) => kind === wanted),
  );
  if (series && dates) return bySeries(table, series, dates);
  const [{ tensor }, another] = table.results;
  return !another && !dates && tensor.shape[1] > table.rows ? alongRows(table) : downColumns(table);
}

export function linesOf(table: ResultTable): Lines {
  const plan = planFor(table);
  const step = Math.max(Math.ceil(plan.length / MAX_POINTS), 1);
  let [nans, infinities] = [0, 0];
  const { drawn = Math.min(plan.count, MAX_LINES) } = plan;
  const lines = Array.from({ length: drawn }, (_, index): Line => {
    const { name, topic, at } = plan.line(index);
    const heights: Line["heights"] = [];
    for (let point = 0; point < plan.length; point++) {
      const value = at(point);
      if (Number.isNaN(value)) nans++;
      if (value === Infinity || value === -Infinity) infinities++;
      if (point % step === 0) heights.push(value === undefined || Number.isFinite(value) ? value : null);
    }
    return { name, topic, heights };
  });
  const notes = [
    nans > 0 && counted(nans, "NaN"),
    infinities > 0 && counted(infinities, "infinite value"),
    plan.count > drawn && counted(plan.count - drawn, "further line"),
    step > 1 && `all but 1 point in ${step}`,
    ...(plan.notes ?? []),
  ].filter((note) => note !== false);
  return {
    axis: plan.axis,
    areNames: plan.areNames,
    length: Math.ceil(plan.length / step),
    labelAt: (point) => plan.labelAt(point * step),
    lines,
    notes,
  };
}
