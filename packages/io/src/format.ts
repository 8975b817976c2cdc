import type { HostTensor } from "@opfuse/core";
import type { OptionRule } from "@opfuse/core/internal";
import type { ReadOptions } from "./options.js";
import type { Source } from "./source.js";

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
