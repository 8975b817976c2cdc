import type { DType, HostTensor, Shape } from "@opfuse/core";
import type { OptionRule } from "@opfuse/core/internal";
import type { Source } from "./source.js";

export type FormatName = "npy" | "npz" | "safetensors" | "bin" | "csv";

export interface ReadOptions {
  /** The default follows the file's extension. Bytes have none, so they need this. */
  format?: FormatName;
  /** Called with the part of the current tensor that has been read, from 0 to 1. */
  onProgress?: (fraction: number) => void;

  /** bin: the type of the elements. */
  dtype?: DType;
  /** bin: the default is one axis. */
  shape?: Shape;

  /** csv: a label that `TextDecoder` knows. The default is UTF-8. */
  encoding?: string;
  /** csv: the character between cells. */
  delimiter?: string;
  /** csv: the decimal mark. Giving it also allows thousands separators. */
  decimal?: "." | ",";
  /** csv: the number of lines to pass over at the top. */
  skipRows?: number;
  /** csv: the number of lines to pass over at the end, such as a total. */
  skipFooter?: number;
  /** csv: whether the first row names the columns. */
  header?: boolean;
  /** csv: the number of leading columns that hold dates or labels. */
  labels?: number;
  /** csv: the columns to read, by name or by position from 0. */
  columns?: readonly (string | number)[];
}

/** A file's tensors by name, each read only when it is asked for. */
export type Contents = ReadonlyMap<string, () => Promise<HostTensor>>;

export type NamedTensors = readonly (readonly [name: string, tensor: HostTensor])[];

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Format {
  /** The read options that are its own. */
  readonly options: Readonly<Record<string, OptionRule>>;
  readonly holdsSeveral: boolean;
  open(source: Source, options: ReadOptions & { name?: string }): Contents | Promise<Contents>;
  /** `path` is where the bytes will go, if to a file. */
  encode(tensors: NamedTensors, path?: string): Chunks;
}

/** What NumPy calls an array that was saved without a name. */
export const UNNAMED = "arr_0";
