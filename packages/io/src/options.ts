import type { DType, Shape } from "@opfuse/core";

export type FormatName = "npy" | "npz" | "safetensors" | "bin" | "csv" | "parquet" | "arrow";

/** The options that say what a file means, as against how a call runs. */
export interface FileOptions {
  /** The default follows the file's extension. Bytes have none, so they need this. */
  format?: FormatName;

  /** bin: the type of the elements. */
  dtype?: DType;
  /** bin: the default is one axis. */
  shape?: Shape;

  /** tables: the columns to read, by name or by position from 0. */
  columns?: readonly (string | number)[];
  /** tables: the column that orders the rows, rising. Dates sort as dates, and equal rows keep their order. */
  sortBy?: string;
  /** tables: whether 03/04/2024 is the third of April. */
  dayFirst?: boolean;

  /** csv: a label that `TextDecoder` knows. The default is UTF-8. */
  encoding?: string;
  /** csv: the character between cells. */
  delimiter?: string;
  /** csv: the decimal mark. The other one then parts thousands. */
  decimal?: "." | ",";
  /** csv: the number of lines to pass over at the top. */
  skipRows?: number;
  /** csv: the number of lines to pass over at the end, such as a total. */
  skipFooter?: number;
  /** csv: whether the first row names the columns. */
  header?: boolean;
  /** csv: the number of leading columns that hold dates or labels. */
  labels?: number;
  /** csv: more words that stand for a missing number. */
  missing?: readonly string[];
}

/** Options to lay over those that were given. */
export interface Remedy {
  readonly options: FileOptions;
  /** Ends the sentence "Set these options …", as "if it is a title" does. */
  readonly when: string;
}

/** What is wrong with a file, or may be, in words that name no option; and the options that would settle it. */
export interface Advice {
  readonly problem: string;
  readonly remedies: readonly Remedy[];
}

export interface ReadWarning extends Advice {
  /** The problem and its remedies, as a sentence or two. */
  readonly message: string;
  /** The one column that it concerns, if not the whole table. */
  readonly column?: string;
}

export interface ReadOptions extends FileOptions {
  /** Called with the part of the current tensor or table that has been read, from 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** Called when the result may not be what the file means. The default is `console.warn`. */
  onWarning?: (warning: ReadWarning) => void;
  signal?: AbortSignal;
}
