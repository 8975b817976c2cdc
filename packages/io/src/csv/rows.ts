// From text to rows of cells that know their line.
import { OpfuseError } from "@opfuse/core";
import Papa from "papaparse";
import { setting } from "../errors.js";
import type { ReadOptions } from "../options.js";

export interface Row {
  /** Trimmed, and without their quotes. */
  readonly cells: readonly string[];
  /** The line that it starts on, counted from 1. */
  readonly line: number;
}

export const lineError = (line: number, message: string): OpfuseError =>
  new OpfuseError("FORMAT", `line ${line}: ${message}`);

export const usedWidth = ({ cells }: Row): number => cells.findLastIndex((cell) => cell !== "") + 1;
export const isBlank = (row: Row): boolean => usedWidth(row) === 0;

/** How many rows decide the delimiter and the layout. A later row that disagrees is an error. */
const SAMPLE_ROWS = 1000;
/** A comma comes last because it also occurs inside numbers. */
const DELIMITERS = ["\t", ";", "|", ","];
/** Excel's way to name the delimiter. */
const SEP_LINE = /^sep=(.)\n/i;
const COMMENT = "# ";
// The fast mode splits the whole text into lines first, even for a sample.
const PARSER_OPTIONS = { newline: "\n", comments: COMMENT, fastMode: false } as const;

const lineAfter = (text: string, offset: number): number => text.indexOf("\n", offset) + 1 || text.length;

export class Rows {
  readonly #delimiter: string;
  readonly #text: string;
  readonly #firstLine: number;

  constructor(whole: string, { skipRows = 0, skipFooter = 0, delimiter, decimal }: ReadOptions) {
    if (whole.includes("\0"))
      throw lineError(1, `this is not plain text. If it is UTF-16, set ${setting("encoding", "utf-16")}.`);
    const text = whole.replace(/\r\n?/g, "\n");
    const declared = SEP_LINE.exec(text)?.[1];
    const skipped = Math.max(skipRows, declared ? 1 : 0);
    let start = 0;
    for (let line = 0; line < skipped && start < text.length; line++) start = lineAfter(text, start);
    let kept = text.slice(start);
    for (let line = 0; line < skipFooter && kept !== ""; line++)
      kept = kept.slice(0, kept.trimEnd().lastIndexOf("\n") + 1);
    this.#text = kept;
    this.#firstLine = skipped + 1;
    // Only quotes let commas be both the delimiter and the decimal mark.
    const candidates = decimal === "," && !text.includes('"') ? DELIMITERS.slice(0, -1) : DELIMITERS;
    this.#delimiter =
      delimiter ??
      declared ??
      candidates.find((each) => this.#splitsMostRows(each)) ??
      (decimal === "," ? ";" : ",");
  }

  /** Papa's own guess prefers the most cells, so it would split `1,5;2,5` at the commas. */
  #splitsMostRows(delimiter: string): boolean {
    const { data } = Papa.parse<string[]>(this.#text.slice(0, 2 ** 20), {
      ...PARSER_OPTIONS,
      delimiter,
      preview: SAMPLE_ROWS,
      skipEmptyLines: true,
    });
    return data.filter((cells) => cells.length > 1).length * 2 > data.length;
  }

  /** Visits rows until `visit` returns false. Empty lines and `# ` comments are not rows. */
  visitWhile(visit: (row: Row, fraction: number) => boolean): void {
    const [text, delimiter] = [this.#text, this.#delimiter];
    let [start, nextLine] = [0, this.#firstLine];
    Papa.parse<string[]>(text, {
      ...PARSER_OPTIONS,
      delimiter,
      step({ data, errors, meta: { cursor } }, parser) {
        for (; text.startsWith(COMMENT, start); nextLine++) start = lineAfter(text, start);
        const [raw, line] = [text.slice(start, cursor), nextLine];
        start = cursor;
        for (let at = raw.indexOf("\n"); at >= 0; at = raw.indexOf("\n", at + 1)) nextLine++;
        if (errors.length > 0)
          throw lineError(line, `${errors[0].message}. Close each quote, and double any inside a cell.`);
        if (data.length <= 1 && raw.trim() === "") return;
        // Spaces line columns up, so a run of them is one delimiter.
        const cells = (delimiter === " " ? data.filter(Boolean) : data).map((cell) => cell.trim());
        if (!visit({ cells, line }, cursor / text.length)) parser.abort();
      },
    });
  }

  /** The first rows that are not blank. */
  sample(): Row[] {
    const rows: Row[] = [];
    this.visitWhile((row) => isBlank(row) || rows.push(row) < SAMPLE_ROWS);
    return rows;
  }
}
