import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { OpfuseError } from "@opfuse/core";
import { damaged } from "./errors.js";
import type { PendingFile } from "./format.js";
import { bytesSource, type Source } from "./source.js";
import { temporaryIn } from "./temporary.js";

export async function openFile(path: string): Promise<Source> {
  const handle = await open(path);
  const stats = await handle.stat();
  // A pipe has no size and no positions.
  if (!stats.isFile()) return bytesSource(await handle.readFile().finally(() => handle.close()));
  return {
    size: stats.size,
    async fill(target, offset) {
      for (let at = 0; at < target.length; ) {
        const { bytesRead } = await handle.read(
          target,
          at,
          Math.min(target.length - at, 2 ** 30),
          offset + at,
        );
        if (bytesRead === 0) throw damaged("it shrank while it was being read");
        at += bytesRead;
      }
    },
    close: () => handle.close(),
  };
}

/** Writes beside the target and renames. Through a link it replaces the file linked to, keeping its mode. */
export async function createFile(path: string, signal?: AbortSignal): Promise<PendingFile> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new OpfuseError("CONFIG", "it is not a regular file. Give the path of one.");
  const temporary = await temporaryIn(dirname(target));
  const handle = await open(temporary, "wx", existing?.mode);
  async function abort(): Promise<void> {
    await handle.close();
    await rm(temporary, { force: true });
  }
  async function fail(error: unknown): Promise<never> {
    await abort();
    throw error;
  }
  async function commit(header?: Uint8Array): Promise<void> {
    if (header) await handle.write(header, 0, header.length, 0);
    await handle.sync();
    await handle.close();
    signal?.throwIfAborted();
    await rename(temporary, target);
  }
  // The umask has narrowed the mode that open() was given.
  if (existing) await handle.chmod(existing.mode).catch(fail);
  return {
    append: (chunks) => writeFile(handle, chunks, { signal }).catch(fail),
    commit: (header) => commit(header).catch(fail),
    abort,
  };
}
