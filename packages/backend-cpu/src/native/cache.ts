import { tmpdir } from "node:os";
import type { DiskCache } from "@opfuse/codegen/internal/disk-cache";
import { type Compiler, CompilerHung } from "./compiler.js";

/** Calls `open` with the path of a library built from `source`. The file may be gone afterwards. */
export async function loadLibrary<T>(
  cache: DiskCache,
  compiler: Compiler,
  source: string,
  flags: readonly string[],
  open: (path: string) => T,
): Promise<T> {
  const key = [compiler.identity, String(flags), source];
  const build = (folder: string): Promise<string> => compiler.build(source, folder, flags);
  const kept = await cache.find(key);
  try {
    if (kept) return open(kept.path);
  } catch {
    // It does not load, and is built again.
  }
  try {
    return open(await cache.keep(key, build));
  } catch (error) {
    // The folder may be untrusted, read-only, full, or mounted without the right to execute.
    if (error instanceof CompilerHung) throw error;
  }
  return cache.inBuildFolder(tmpdir(), async (folder) => open(await build(folder)));
}
