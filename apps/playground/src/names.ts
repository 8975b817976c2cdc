// What a formula can name, as buttons that write it: the inputs, and a searchable list of the ops.
import { columnNames, type Input, isTableInput } from "@opfuse/query/internal";
import { builtins, grad } from "opfuse";
import { button, byId, html } from "./dom.js";

const MAX_CHIPS = 40;

type Insert = (text: string, back?: number) => void;

export function listInputs(inputs: ReadonlyMap<string, Input>, insert: Insert): void {
  const main = inputs.get("x");
  const columns = columnNames(isTableInput(main) ? main.table.columns.keys() : [], inputs.keys());
  const names = [...inputs.keys(), ...columns.values()];
  const chips = names.slice(0, MAX_CHIPS).map((name) =>
    html(
      "li",
      {},
      button(name, () => insert(name)),
    ),
  );
  if (names.length > MAX_CHIPS) chips.push(html("li", {}, `and ${names.length - MAX_CHIPS} more`));
  byId("inputs").replaceChildren(...chips);
}

export function listOps(insert: Insert): void {
  const search = byId<HTMLInputElement>("op-search");
  const entries = [...builtins.list(), grad.op].map(({ name, signature, summary }) => {
    const entry = button("", () => insert(`${name}()`, 1));
    // A summary marks code with backticks.
    const words = summary.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));
    entry.append(html("code", {}, html("b", {}, name), signature), html("small", {}, ...words));
    return {
      name: name.toLowerCase(),
      text: `${name} ${summary}`.toLowerCase(),
      item: html("li", {}, entry),
    };
  });
  function filter(): void {
    const words = search.value.toLowerCase().split(/[\s_]+/);
    const has = (text: string): boolean => words.every((word) => text.includes(word));
    const found = entries
      .filter(({ text }) => has(text))
      .sort((a, b) => Number(has(b.name)) - Number(has(a.name)));
    byId("ops").replaceChildren(
      ...(found.length > 0 ? found.map(({ item }) => item) : [html("li", {}, "No op matches.")]),
    );
  }
  search.addEventListener("input", filter);
  filter();
}
