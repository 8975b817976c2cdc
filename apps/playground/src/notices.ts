// Errors and warnings, each with a button for each of its remedies.
import type { FileOptions } from "@opfuse/io/internal";
import type { Remedy, Warning } from "@opfuse/query/internal";
import { button, counted, html } from "./dom.js";

export interface Offer {
  readonly label: string;
  /** Follows the label, as "if it is a title" does. */
  readonly when: string;
  take(): void;
}

const DELIMITERS: Readonly<Record<string, string>> = {
  ",": "commas",
  ";": "semicolons",
  "\t": "tabs",
  " ": "spaces",
};

const OPTION_LABELS: {
  readonly [Key in keyof FileOptions]: (value: NonNullable<FileOptions[Key]>) => string;
} = {
  sortBy: (column) => `sort by ${column}`,
  dayFirst: (isFirst) => `read the ${isFirst ? "day" : "month"} first`,
  skipRows: (lines) => (lines === 0 ? "keep the first line" : `skip ${counted(lines, "line")} at the top`),
  skipFooter: (lines) => (lines === 0 ? "keep the last line" : `skip ${counted(lines, "line")} at the end`),
  header: (hasOne) => `read the first row as ${hasOne ? "names" : "data"}`,
  decimal: (mark) => `use a decimal ${mark === "," ? "comma" : "point"}`,
  delimiter: (mark) => `split at ${DELIMITERS[mark] ?? mark}`,
  labels: (columns) => `read ${counted(columns, "column")} as labels`,
  missing: (words) => `read ${words.map((word) => JSON.stringify(word)).join(", ")} as missing`,
  columns: (columns) => `use only ${columns.join(", ")}`,
  encoding: (name) => `read it as ${name}`,
};

export function optionsLabel(options: FileOptions): string {
  const words = Object.entries(options)
    .map(
      ([key, value]) => OPTION_LABELS[key as keyof FileOptions]?.(value as never) ?? `set ${key} to ${value}`,
    )
    .join(" and ");
  return words[0].toUpperCase() + words.slice(1);
}

function labelOf(remedy: Remedy): string {
  if (remedy.kind === "read") return optionsLabel(remedy.options);
  return remedy.kind === "by" ? `Group by ${remedy.column}` : "Skip NaNs";
}

export function notice(
  kind: "error" | "warning",
  problem: string,
  offers: readonly Offer[] = [],
): HTMLElement {
  const choices = offers.map(({ label, when, take }) =>
    html("div", { class: "offer" }, button(label, take), when),
  );
  return html("div", { class: `notice ${kind}` }, html("div", { class: "problem" }, problem), ...choices);
}

export function warningNotice({ problem, remedies }: Warning, apply: (remedy: Remedy) => void): HTMLElement {
  const offers = remedies.map((remedy) => ({
    label: labelOf(remedy),
    when: remedy.when,
    take: () => apply(remedy),
  }));
  return notice("warning", problem, offers);
}
