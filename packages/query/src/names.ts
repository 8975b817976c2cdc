// The names that a formula knows columns by.
import { canNameInput } from "@opfuse/formula/internal";

/** `Adj_Close` for "Adj Close", `Change` for "Change %", and `_52_week_high` for "52-week high". */
export const identifierOf = (text: string): string =>
  (text.match(/[\p{ID_Continue}]+/gu) ?? []).join("_").replace(/^(?![\p{ID_Start}_])/u, "_");

/** Each column's name in a formula. One that is taken gains underscores, and a column that has it exactly comes first. */
export function columnNames(columns: Iterable<string>, taken: Iterable<string>): Map<string, string> {
  const names = new Map([...columns].map((column) => [column, identifierOf(column)]));
  const used = new Set(taken);
  const claim = (name: string): boolean => !used.has(name) && canNameInput(name) && Boolean(used.add(name));
  const inexact = [...names].filter(([column, name]) => name !== column || !claim(name));
  for (let [column, name] of inexact) {
    while (!claim(name)) name += "_";
    names.set(column, name);
  }
  return names;
}

/** Gives a column the name that the formula has for it, if that differs only in case, and fits no other column. */
export function takeSpellings(names: Map<string, string>, used: readonly string[]): void {
  for (const word of used.filter(canNameInput)) {
    const [match, another] = [...names].filter(([, name]) => name.toLowerCase() === word.toLowerCase());
    if (match && !another && !used.includes(match[1])) names.set(match[0], word);
  }
}
