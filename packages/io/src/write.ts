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
import { replaceFile } from "#disk";
import { namingFile } from "./errors.js";
import { type Chunks, type NamedTensors, UNNAMED } from "./format.js";
import { chooseFormat, FORMATS } from "./formats.js";
import type { FormatName } from "./options.js";

/** One tensor, or several by name. */
export type Tensors = HostTensor | Readonly<Record<string, HostTensor>>;

function encode(tensors: Tensors, name: FormatName, path?: string): Chunks {
  const named: NamedTensors = isPlainObject(tensors) ? Object.entries(tensors) : [[UNNAMED, tensors]];
  for (const [key, tensor] of named) {
    if (!isTensor(tensor) || sourceOf(tensor).kind !== "host")
      throw new OpfuseError(
        "DTYPE",
        `${show(key)} is ${show(tensor)}, not a host tensor. Evaluate or read() it first.`,
      );
    checkStillWhole(tensor.data, sizeOf(tensor.shape));
  }
  if (named.length === 0)
    throw new OpfuseError("CONFIG", "there is nothing to write. Give at least one tensor.");
  if (named.length > 1 && !FORMATS[name].holdsSeveral) {
    throw new OpfuseError(
      "CONFIG",
      `.${name} holds one tensor, not ${show(named.map(([key]) => key))}. Pick one, or write .npz or .safetensors.`,
    );
  }
  return FORMATS[name].encode(named, path);
}

/** The bytes of a file. */
export async function encodeTensors(tensors: Tensors, options: { format: FormatName }): Promise<Uint8Array> {
  checkOptions("encodeTensors", options, { format: anything });
  const format = chooseFormat("encodeTensors", options?.format);
  const chunks: Uint8Array[] = [];
  await namingFile("encodeTensors", async () => {
    for await (const chunk of encode(tensors, format)) chunks.push(chunk);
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

/** Writes a file, in Node. It appears whole or not at all, and a failure leaves any earlier file as it was. */
export async function writeTensors(
  path: string,
  tensors: Tensors,
  options?: { format?: FormatName; signal?: AbortSignal },
): Promise<void> {
  checkOptions("writeTensors", options, { format: anything, signal: aSignal });
  if (!aText.accepts(path))
    throw new OpfuseError("CONFIG", `writeTensors: got ${show(path)}. Pass the path first.`);
  const format = chooseFormat(path, options?.format);
  await namingFile(
    path,
    () => replaceFile(path, encode(tensors, format, path), options?.signal),
    options?.signal,
  );
}
