import { type Backend, OpfuseError } from "@opfuse/core";
import type { NpuOptions } from "./options.js";

export async function open(_options: NpuOptions): Promise<Backend> {
  throw new OpfuseError(
    "BACKEND_UNAVAILABLE",
    "CANN is a native library, which a browser cannot load. Use Node, or the gpu or cpu backend.",
  );
}
