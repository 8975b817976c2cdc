// What the tests of gpu:cuda's host side share.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createExecutor } from "@opfuse/executor";
import { expect, onTestFinished } from "vitest";
import { type GpuOptions, gpu } from "../src/index.js";
import { report } from "./cuda-standin.js";

export function emptyFolder() {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-cuda-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** With an empty disk cache, unless it is given one. */
export async function open(options: GpuOptions = {}) {
  const executor = await createExecutor({
    backend: gpu({ engine: "cuda", cacheDir: emptyFolder(), ...options }),
  });
  onTestFinished(() => executor.dispose());
  return executor;
}

export const calls = (name: string) => report().calls[name] ?? 0;

export const coded = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });
