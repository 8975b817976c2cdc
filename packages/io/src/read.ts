import { type HostTensor, OpfuseError } from "@opfuse/core";
import {
  aFunction,
  anything,
  aSignal,
  aText,
  checkOptions,
  type OptionRule,
  show,
} from "@opfuse/core/internal";
import { openFile } from "#disk";
import { namingFile } from "./errors.js";
import type { Contents } from "./format.js";
import { chooseFormat, FORMATS } from "./formats.js";
import type { ReadOptions } from "./options.js";
import { blobSource, bytesSource, type Source } from "./source.js";

/** A path (in Node), bytes, or a `Blob` such as a `File` from a page. */
export type TensorFile = string | ArrayBuffer | ArrayBufferView | Blob;

export const nameOf = (file: TensorFile): string =>
  typeof file === "string" ? file : ((file as File)?.name ?? "the data");

export async function openSource(file: TensorFile): Promise<Source> {
  if (typeof file === "string") return openFile(file);
  if (file instanceof Blob) return blobSource(file);
  if (ArrayBuffer.isView(file))
    return bytesSource(new Uint8Array(file.buffer, file.byteOffset, file.byteLength));
  if (file instanceof ArrayBuffer) return bytesSource(new Uint8Array(file));
  throw new OpfuseError("CONFIG", `got ${show(file)}. Pass a path, bytes or a Blob.`);
}

/** Keeps a file open while `use` runs. Errors in opening and reading it name the file, and those of `use` do not. */
export async function withContents<T>(
  file: TensorFile,
  options: ReadOptions | undefined,
  extraRules: Record<string, OptionRule>,
  use: (contents: Contents) => Promise<T>,
): Promise<T> {
  const name = chooseFormat(nameOf(file), options?.format);
  const format = FORMATS[name];
  const naming = <R>(work: () => Promise<R>): Promise<R> => namingFile(nameOf(file), work);
  const source = await naming(() => {
    checkOptions(name, options, {
      format: anything,
      onProgress: aFunction,
      onWarning: aFunction,
      signal: aSignal,
      ...extraRules,
      ...format.options,
    });
    return openSource(file);
  });
  try {
    const contents = await naming(async () => format.open(source, options ?? {}));
    return await use(new Map([...contents].map(([key, read]) => [key, () => naming(read)])));
  } finally {
    await source.close?.();
  }
}

/** Reads one tensor. `name` picks it from a file of several, or picks a column of a CSV. */
export function readTensor(file: TensorFile, options?: ReadOptions & { name?: string }): Promise<HostTensor> {
  return withContents(file, options, { name: aText }, (contents) => {
    const names = [...contents.keys()];
    const wanted = options?.name ?? (names.length === 1 ? names[0] : undefined);
    const read = wanted === undefined ? undefined : contents.get(wanted);
    if (read) return read();
    if (names.length === 0)
      throw new OpfuseError(
        "FORMAT",
        `${nameOf(file)}: it holds no tensors. Check that it is the right file.`,
      );
    const problem =
      wanted === undefined ? `it holds ${names.length} tensors` : `no tensor is named ${show(wanted)}`;
    throw new OpfuseError(
      "CONFIG",
      `${nameOf(file)}: ${problem}. Pick one of ${show(names)} with name (FILE:NAME).`,
    );
  });
}

/** Reads every tensor. A format that has no names calls its one tensor `arr_0`. */
export function readTensors(file: TensorFile, options?: ReadOptions): Promise<Record<string, HostTensor>> {
  return withContents(file, options, {}, async (contents) => {
    const tensors: [string, HostTensor][] = [];
    for (const [name, read] of contents) tensors.push([name, await read()]);
    return Object.fromEntries(tensors);
  });
}
