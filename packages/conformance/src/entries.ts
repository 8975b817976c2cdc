import { ERROR_BOUNDS } from "@opfuse/ops/internal";
import { type Call, spell } from "./expression.js";
import entries from "./fixtures/entries.json" with { type: "json" };
import type { Tolerance } from "./tolerance.js";

/** One form of an op. The table is written by scripts/entries.py, and an op that it leaves out is exact. */
export interface Entry {
  readonly op: string;
  readonly arity?: number;
  readonly options?: Readonly<Record<string, unknown>>;
  readonly tolerance: Tolerance;
}

export const ENTRIES: readonly Entry[] = entries.map(({ tolerance: { stated, ...tolerance }, ...entry }) => ({
  ...entry,
  tolerance: stated
    ? { ...tolerance, stated: ERROR_BOUNDS[entry.op as keyof typeof ERROR_BOUNDS] }
    : tolerance,
}));

/** The ops whose error is relative to the size of their terms, which may cancel. */
export const SUMS: readonly string[] = [
  "sum",
  "mean",
  "cumsum",
  "rollingSum",
  "rollingMean",
  "ewmMean",
  "linearRecurrence",
  "scatterAdd",
  "matmul",
];

export function toleranceOf({ op, args }: Call): Tolerance {
  const applies = (entry: Entry): boolean =>
    entry.op === op && (!entry.options || spell(entry.options) === spell(args.at(-1)));
  return ENTRIES.findLast(applies)?.tolerance ?? {};
}
