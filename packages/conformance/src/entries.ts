import { type Call, spell } from "./expression.js";
import entries from "./fixtures/entries.json" with { type: "json" };
import type { Tolerance } from "./tolerance.js";

/** One form of an elementwise op, scan or reduction. The table is written by scripts/entries.py. */
export interface Entry {
  readonly op: string;
  readonly arity: number;
  readonly options?: Readonly<Record<string, string | undefined>>;
  readonly tolerance: Tolerance;
}

export const ENTRIES: readonly Entry[] = entries;

/** The ops whose error is relative to the size of their terms, which may cancel. */
export const SUMS: readonly string[] = ["sum", "mean", "cumsum"];

export function toleranceOf({ op, args }: Call): Tolerance {
  const applies = (entry: Entry): boolean =>
    entry.op === op && (!entry.options || spell(entry.options) === spell(args.at(-1)));
  return ENTRIES.findLast(applies)?.tolerance ?? {};
}
