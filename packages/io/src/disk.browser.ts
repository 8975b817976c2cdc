import { OpfuseError } from "@opfuse/core";
import type { Chunks } from "./format.js";
import type { Source } from "./source.js";

export async function openFile(_path: string): Promise<Source> {
  throw new OpfuseError("UNSUPPORTED", "a browser cannot open a path. Pass a File, a Blob or bytes.");
}

export async function replaceFile(_path: string, _chunks: Chunks, _signal?: AbortSignal): Promise<void> {
  throw new OpfuseError("UNSUPPORTED", "a browser cannot write to a path. Use encodeTensors().");
}
