import { tensor } from "@opfuse/core";
import { isLabel, isMissing } from "../csv/cells.js";
import { findLayout } from "../csv/layout.js";
import { isBlank, Rows } from "../csv/rows.js";
import { namingFile } from "../errors.js";
import type { ReadOptions } from "../options.js";
import { nameOf, openSource, type TensorFile } from "../read.js";
import { readBytes } from "../source.js";
import type { Column, DateOrder, LoadedTable, LoadOptions, Table } from "./table.js";

export function loadTable(file: TensorFile, options: LoadOptions = {}): Promise<LoadedTable> {
  return namingFile(nameOf(file), async () => {
    const source = await openSource(file);
    const bytes = await readBytes(source, 0, source.size).finally(() => source.close?.());
    const text = new Rows(new TextDecoder(options.encoding).decode(bytes), options);
    const chosen = options.name === undefined ? options.columns : [options.name];
    const layout = findLayout(text.sample(), { ...options, columns: chosen });
    const names = Array.from({ length: layout.width }, (_, at) => layout.header?.cells[at] || `column_${at}`);
    const body: (readonly string[])[] = [];
    text.visitWhile((row) => row.line < layout.first.line || isBlank(row) || body.push(row.cells) > 0);
    const key = names.indexOf(options.sortBy ?? "");
    if (key >= 0) body.sort((a, b) => a[key].localeCompare(b[key], "en", { numeric: true }));

    const columns = new Map<string, Column>();
    const dates = new Map<string, DateOrder>();
    for (const [at, name] of names.entries()) {
      const cells = body.map((row) => row[at]);
      if (!cells.some((cell) => isLabel(cell) && !isMissing(cell))) {
        columns.set(name, tensor(Float64Array.from(cells, (cell) => layout.read(cell) ?? Number.NaN)));
        continue;
      }
      const labels = [...new Set(cells)].sort();
      const ids = Int32Array.from(cells, (cell) => labels.indexOf(cell));
      columns.set(name, { ids: tensor(ids), count: labels.length, labels });
      if (!labels.every((label) => /^\d{4}-\d\d-\d\d/.test(label))) continue;
      const goes = (sign: number) => ids.every((id, row) => row === 0 || sign * (id - ids[row - 1]) >= 0);
      dates.set(name, goes(1) ? "rising" : goes(-1) ? "falling" : "mixed");
    }
    const matrix = () => {
      const values = body.flatMap((row) => layout.columns.map((at) => layout.read(row[at]) ?? Number.NaN));
      const shape = layout.columns.length === 1 ? [body.length] : [body.length, layout.columns.length];
      const x = tensor(Float64Array.from(values), { shape });
      return { tensor: x, names: layout.columns.map((at) => names[at]), warnings: [] };
    };
    return { rows: body.length, columns, dates, warnings: [], matrix };
  });
}

/** Reads a table's columns by name. */
export async function readTable(file: TensorFile, options?: ReadOptions): Promise<Table> {
  const { rows, columns } = await loadTable(file, options);
  return { rows, columns: Object.fromEntries(columns) };
}
