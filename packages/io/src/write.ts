import { OpfuseError } from "@opfuse/core";
import {
  allocateArray,
  anything,
  aSignal,
  aText,
  checkOptions,
  checkStillWhole,
  HostTensor,
  isPlainObject,
  show,
  sizeOf,
} from "@opfuse/core/internal";
import { replaceFile } from "#disk";
import { type Chunks, type FormatName, type Named, UNNAMED } from "./format.js";
import { about, chooseFormat, FORMATS } from "./formats.js";

/** One tensor, or several by name. */
export type Tensors = HostTensor | Readonly<Record<string, HostTensor>>;

function encode(tensors: Tensors, name: FormatName): Chunks {
  const named: Named = isPlainObject(tensors) ? Object.entries(tensors) : [[UNNAMED, tensors]];
  for (const [key, tensor] of named) {
    if (!(tensor instanceof HostTensor))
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
  return FORMATS[name].encode(named);
}

/** The bytes of a file. */
export function encodeTensors(
  tensors: Tensors,
  options: { format: FormatName },
): Promise<Uint8Array<ArrayBuffer>> {
  return about("encodeTensors", async () => {
    checkOptions("options", options, { format: anything });
    const chunks: Uint8Array[] = [];
    for await (const chunk of encode(tensors, chooseFormat("", options?.format))) chunks.push(chunk);
    const bytes = allocateArray(
      "uint8",
      chunks.reduce((total, { length }) => total + length, 0),
    );
    let at = 0;
    for (const chunk of chunks) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return bytes as Uint8Array<ArrayBuffer>;
  });
}

/** Writes a file, in Node. It appears whole or not at all, and a failure leaves any earlier file as it was. */
export function writeTensors(
  path: string,
  tensors: Tensors,
  options?: { format?: FormatName; signal?: AbortSignal },
): Promise<void> {
  const write = async (): Promise<void> => {
    checkOptions("options", options, { format: anything, signal: aSignal });
    if (!aText.accepts(path)) throw new OpfuseError("CONFIG", `got ${show(path)}. Pass the path first.`);
    await replaceFile(path, encode(tensors, chooseFormat(path, options?.format)), options?.signal);
  };
  return about(typeof path === "string" ? path : "writeTensors", write, options?.signal);
}
