import { OpfuseError } from "@opfuse/core";
import type { PendingFile } from "./format.js";
import type { Source } from "./source.js";

export async function openFile(_path: string): Promise<Source> {
  throw new OpfuseError("UNSUPPORTED", "a browser cannot open a path. Pass a File, a Blob or bytes.");
}

export async function createFile(_path: string, _signal?: AbortSignal): Promise<PendingFile> {
  throw new OpfuseError("UNSUPPORTED", "a browser cannot write to a path. Use encodeTensors().");
}
