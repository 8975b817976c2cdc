// Compiled libraries on disk. Loading one runs its code, so the folder must be the user's alone and each file whole.
import { createHash, randomBytes } from "node:crypto";
import { chmod, lstat, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "@opfuse/core/internal";
import { type Compiler, CompilerHung } from "./compiler.js";

const MAX_LIBRARIES = 4096;
const CACHED_FILE = /^[0-9a-f]{64}\.(?:so|sum)$/;
const BUILD_FOLDER = /^opfuse-build-\w{6,}$/;
/** Far longer than any build takes. */
const STALE_MS = 3_600_000;

const digest = (...parts: (string | Uint8Array)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

const defaultFolder = (): string =>
  process.env.OPFUSE_CACHE_DIR || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opfuse");

async function checkPrivate(path: string): Promise<void> {
  const { uid, mode } = await stat(path);
  if (uid !== process.getuid?.() || mode & 0o022) throw new Error(`${path} can be written by other users`);
}

/** This user's entries of a kind, newest first, if there are `atLeast` so many. Other processes may be removing them. */
async function entriesOf(
  folder: string,
  kind: RegExp,
  atLeast = 0,
): Promise<{ path: string; written: number }[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => kind.test(name));
  if (names.length < atLeast) return [];
  const entries = await Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      const stats = await lstat(path).catch(() => undefined);
      return stats && stats.uid === process.getuid?.() ? [{ path, written: stats.mtimeMs }] : [];
    }),
  );
  return entries.flat().sort((a, b) => b.written - a.written);
}

/** Renaming is atomic, so other processes see a whole file or none. */
async function publish(path: string, stem: string): Promise<string> {
  await chmod(path, 0o700);
  await writeFile(`${path}.sum`, digest(await readFile(path)), { mode: 0o600 });
  await rename(path, `${stem}.so`);
  await rename(`${path}.sum`, `${stem}.sum`);
  return `${stem}.so`;
}

export class LibraryCache {
  readonly #pruned = new Set<string>();

  private constructor(
    /** Absent if it cannot be trusted or made, in which case every library is built anew. */
    private readonly folder: string | undefined,
    readonly notes: readonly string[],
  ) {}

  static async open(requested: string | undefined): Promise<LibraryCache> {
    try {
      const folder = resolve(requested ?? defaultFolder());
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await checkPrivate(folder);
      return new LibraryCache(folder, []);
    } catch (error) {
      return new LibraryCache(undefined, [`Compiled kernels are not kept on disk: ${messageOf(error)}.`]);
    }
  }

  /** Calls `open` with the path of a library built from `source`. The file may be gone afterwards. */
  async load<T>(
    compiler: Compiler,
    source: string,
    flags: readonly string[],
    open: (path: string) => T,
  ): Promise<T> {
    const build = (folder: string): Promise<string> => compiler.build(source, folder, flags);
    if (this.folder) {
      const stem = join(this.folder, digest(compiler.identity, String(flags), source));
      try {
        await checkPrivate(`${stem}.so`);
        // A truncated library would crash the loader instead of failing to load.
        if (digest(await readFile(`${stem}.so`)) === (await readFile(`${stem}.sum`, "utf8")))
          return open(`${stem}.so`);
      } catch {
        // It is missing or damaged, and is built again.
      }
      try {
        return await this.#inBuildFolder(this.folder, async (folder) =>
          open(await publish(await build(folder), stem)),
        );
      } catch (error) {
        // The folder may be read-only, full, or mounted without the right to execute.
        if (error instanceof CompilerHung) throw error;
      }
    }
    return this.#inBuildFolder(tmpdir(), async (folder) => open(await build(folder)));
  }

  async #inBuildFolder<T>(parent: string, use: (folder: string) => Promise<T>): Promise<T> {
    await this.#pruneOnce(parent);
    const folder = join(parent, `opfuse-build-${randomBytes(12).toString("hex")}`);
    try {
      return await use(folder);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** Removes the build folders that killed processes left and, past the limit, the older half of the cache. */
  async #pruneOnce(parent: string): Promise<void> {
    if (this.#pruned.has(parent)) return;
    this.#pruned.add(parent);
    const stale = (await entriesOf(parent, BUILD_FOLDER)).filter(
      ({ written }) => written < Date.now() - STALE_MS,
    );
    const files = parent === this.folder ? await entriesOf(parent, CACHED_FILE, 2 * MAX_LIBRARIES + 1) : [];
    await Promise.allSettled(
      [...stale, ...files.slice(MAX_LIBRARIES)].map(({ path }) => rm(path, { recursive: true })),
    );
  }
}
