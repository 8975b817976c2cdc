import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/** Gives Node a browser's WebGPU globals, from the Dawn that opfuse uses. They also keep its instance alive. */
export async function installWebGpu(): Promise<GPU> {
  const path = createRequire(import.meta.resolve("opfuse")).resolve("webgpu");
  const { create, globals }: { create(options: []): GPU; globals: object } = await import(
    pathToFileURL(path).href
  );
  Object.assign(globalThis, globals);
  globalThis.navigator ??= { userAgent: "Node.js" } as Navigator;
  return Object.assign(navigator, { gpu: create([]) }).gpu;
}
