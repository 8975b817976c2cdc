import { type HostTensor, isTensor, OpfuseError } from "@opfuse/core";
import {
  allocateArray,
  anything,
  aSignal,
  aText,
  checkOptions,
  checkStillWhole,
  isPlainObject,
  show,
  sizeOf,
  sourceOf,
} from "@opfuse/core/internal";
import { createFile } from "#disk";
import { namingFile } from "./errors.js";
import { appendOnce, type Chunks, type EncodeOptions, type NamedTensors, UNNAMED } from "./format.js";
import { chooseFormat, FORMATS, isTable } from "./formats.js";
import type { FormatName } from "./options.js";
import type { NamedColumns } from "./table/table.js";

/** One tensor, or several by name. */
export type Tensors = HostTensor | Readonly<Record<string, HostTensor>>;

export interface WriteOptions {
  format?: FormatName;
  signal?: AbortSignal;
}

export function checkTensors(tensors: Tensors, format: FormatName): NamedTensors {
  const named: NamedTensors = isPlainObject(tensors) ? Object.entries(tensors) : [[UNNAMED, tensors]];
  for (const [key, tensor] of named) {
    if (!isTensor(tensor) || sourceOf(tensor).kind !== "host")
      throw new OpfuseError(
        "DTYPE",
        `${show(key)} is ${show(tensor)}, not a host tensor. Evaluate or read() it first.`,
      );
    checkStillWhole(tensor.data, sizeOf(tensor.shape));
  }
  if (named.length === 0) throw nothingToWrite();
  if (named.length > 1 && !FORMATS[format].holdsSeveral) {
    throw new OpfuseError(
      "CONFIG",
      `.${format} holds one tensor, not ${show(named.map(([key]) => key))}. Pick one, or write .npz or .safetensors.`,
    );
  }
  return named;
}

export const nothingToWrite = (): OpfuseError =>
  new OpfuseError("CONFIG", "there is nothing to write. Give at least one tensor.");

export const holdsNoLabels = (format: FormatName): OpfuseError =>
  new OpfuseError("CONFIG", `.${format} holds no labels. Write .csv, .parquet or .arrow.`);

function encodeColumns(columns: NamedColumns, format: FormatName, options: EncodeOptions): Chunks {
  const { appender } = FORMATS[format];
  if (!appender || !isTable(format)) throw holdsNoLabels(format);
  if (columns.length === 0) throw nothingToWrite();
  return appendOnce(appender({ ...options, named: true }), columns);
}

/** The format of a file to write, and what its name says beyond that. */
export function checkTarget(
  who: string,
  path: string,
  options: WriteOptions | undefined,
): [FormatName, EncodeOptions] {
  checkOptions(who, options, { format: anything, signal: aSignal });
  if (!aText.accepts(path))
    throw new OpfuseError("CONFIG", `${who}: got ${show(path)}. Pass the path first.`);
  return [chooseFormat(path, options?.format), { delimiter: /\.tsv$/i.test(path) ? "\t" : "," }];
}

async function collect(who: string, encode: () => Chunks): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  await namingFile(who, async () => {
    for await (const chunk of encode()) chunks.push(chunk);
  });
  const bytes = allocateArray(
    "uint8",
    chunks.reduce((total, { length }) => total + length, 0),
  );
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

function replaceFile(path: string, encode: () => Chunks, signal: AbortSignal | undefined): Promise<void> {
  async function write(): Promise<void> {
    const chunks = encode();
    const file = await createFile(path, signal);
    await file.append(chunks);
    await file.commit();
  }
  return namingFile(path, write, signal);
}

/** The bytes of a file. */
export async function encodeTensors(tensors: Tensors, options: { format: FormatName }): Promise<Uint8Array> {
  checkOptions("encodeTensors", options, { format: anything });
  const format = chooseFormat("encodeTensors", options?.format);
  return collect("encodeTensors", () => FORMATS[format].encode(checkTensors(tensors, format), {}));
}

/** Writes a file, in Node. It appears whole or not at all, and a failure leaves any earlier file as it was. */
export async function writeTensors(
  path: string,
  tensors: Tensors,
  options?: { format?: FormatName; signal?: AbortSignal },
): Promise<void> {
  const [format, encoding] = checkTarget("writeTensors", path, options);
  await replaceFile(
    path,
    () => FORMATS[format].encode(checkTensors(tensors, format), encoding),
    options?.signal,
  );
}

/** The bytes of a table with names and labels. */
export function encodeTable(
  columns: NamedColumns,
  options: { format: FormatName; delimiter?: string },
): Promise<Uint8Array> {
  return collect("encodeTable", () => encodeColumns(columns, options.format, options));
}

export async function writeTable(path: string, columns: NamedColumns, options?: WriteOptions): Promise<void> {
  const [format, encoding] = checkTarget("writeTable", path, options);
  await replaceFile(path, () => encodeColumns(columns, format, encoding), options?.signal);
}
