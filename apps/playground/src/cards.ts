// What the page shows of an open file: a preview, the columns that are picked, and its read options.
import { isPlainObject, typeOf } from "@opfuse/core/internal";
import type { FileOptions, LoadedTable } from "@opfuse/io/internal";
import { isLabelColumn } from "@opfuse/query/internal";
import { button, counted, html } from "./dom.js";
import { type GridColumn, grid, speller } from "./grid.js";
import { type NamedFile, tensorOf } from "./inputs.js";
import { notice, optionsLabel } from "./notices.js";

const PREVIEW_EDGE = 2;
const MAX_PREVIEW_COLUMNS = 200;
const EXAMPLE_OPTIONS = '{ "skipRows": 1, "decimal": "," }';

export interface CardActions {
  /** These replace the file's options. */
  reread(options: FileOptions): void;
  remove(): void;
}

type Change = (options: FileOptions) => void;

function picker(name: string, picked: readonly string[], table: LoadedTable, change: Change): HTMLElement {
  const box = html("input", { type: "checkbox", "data-focus": `pick ${name}` }) as HTMLInputElement;
  box.checked = picked.includes(name);
  box.disabled = box.checked && picked.length === 1;
  const isPicked = (column: string): boolean => (column === name ? box.checked : picked.includes(column));
  box.addEventListener("change", () => change({ columns: [...table.columns.keys()].filter(isPicked) }));
  return html("label", {}, box, name);
}

function preview(table: LoadedTable, picked: readonly string[], change: Change): HTMLElement {
  const columns = [...table.columns]
    .slice(0, MAX_PREVIEW_COLUMNS)
    .map(
      ([name, column]): GridColumn =>
        isLabelColumn(column)
          ? { head: name, isText: true, cell: (row) => column.labels[column.ids.data[row]] ?? "" }
          : { head: picker(name, picked, table, change), cell: speller(column) },
    );
  return grid(columns, table.rows, PREVIEW_EDGE);
}

function sorter({ columns }: LoadedTable, sortBy: string | undefined, change: Change): HTMLElement {
  const choices = [...columns.keys()].map((name) => new Option(name, name, false, name === sortBy));
  const select = html(
    "select",
    { "data-focus": "sort" },
    new Option("The file's order", ""),
    ...choices,
  ) as HTMLSelectElement;
  select.addEventListener("change", () => change({ sortBy: select.value || undefined }));
  return html("label", {}, "Sort by ", select);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    return undefined;
  }
}

function optionsField(options: FileOptions, reread: Change): HTMLElement {
  const field = html("input", {
    class: "options",
    placeholder: EXAMPLE_OPTIONS,
    spellcheck: "false",
    "data-focus": "options",
  }) as HTMLInputElement;
  field.value = JSON.stringify(options).replace(/^\{\}$/, "");
  field.addEventListener("change", () => {
    const typed = parsed(field.value);
    field.setCustomValidity(isPlainObject(typed) ? "" : `Write JSON, such as ${EXAMPLE_OPTIONS}.`);
    if (field.reportValidity()) reread(typed as FileOptions);
  });
  return html("label", { class: "wide" }, "Read options ", field);
}

export function card({ source, contents, inputs }: NamedFile, { reread, remove }: CardActions): HTMLElement {
  const { file, options } = source;
  const change: Change = (more) => reread({ ...options, ...more });
  const [body, controls]: HTMLElement[][] = [[], []];
  let facts = [...inputs].map(([name, input]) => `${name}: ${typeOf(tensorOf(input))}`).join(", ");

  if (contents.kind === "refused") {
    const offers = contents.remedies.map(({ options: more, when }) => ({
      label: optionsLabel(more),
      when,
      take: () => change(more),
    }));
    body.push(html("div", { role: "alert" }, notice("error", contents.problem, offers)));
  } else if (contents.kind === "table") {
    const { table, picked } = contents;
    const hidden =
      table.columns.size > MAX_PREVIEW_COLUMNS ? `, of which ${MAX_PREVIEW_COLUMNS} are shown` : "";
    facts = `${counted(table.rows, "row")}, ${counted(table.columns.size, "column")}${hidden}. Tick those that make up ${[...inputs.keys()]}.`;
    body.push(preview(table, picked, change));
    controls.push(sorter(table, options.sortBy, change));
  }
  const title = html("div", {}, html("strong", {}, file.name), html("p", {}, facts));
  return html(
    "div",
    { class: "card" },
    html(
      "div",
      { class: "heading" },
      title,
      button("Remove", remove, { "aria-label": `Remove ${file.name}` }),
    ),
    ...body,
    html("div", { class: "controls" }, ...controls, optionsField(options, reread)),
  );
}
