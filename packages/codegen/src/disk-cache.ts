// Compiled kernels on disk, in Node. Loading one runs its code, so the folder must be the user's alone and each file whole.
import { createHash, randomBytes } from "node:crypto";
import { chmod, lstat, mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "@opfuse/core/internal";

const MAX_KERNELS = 4096;
const CACHED_FILE = /^[0-9a-f]{64}\.(?:so|cubin|sum)$/;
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

/** Everything that a compiled file depends on. */
type Key = readonly string[];

export class DiskCache {
  readonly #pruned = new Set<string>();

  private constructor(
    /** Absent if it cannot be trusted or made, in which case nothing is found or kept. */
    private readonly folder: string | undefined,
    private readonly extension: string,
    readonly notes: readonly string[],
  ) {}

  static async open(requested: string | undefined, extension: "so" | "cubin"): Promise<DiskCache> {
    try {
      const folder = resolve(requested ?? defaultFolder());
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await checkPrivate(folder);
      return new DiskCache(folder, extension, []);
    } catch (error) {
      return new DiskCache(undefined, extension, [
        `Compiled kernels are not kept on disk: ${messageOf(error)}.`,
      ]);
    }
  }

  /** Undefined if the file is missing or damaged. A truncated one would crash its loader instead of failing to load. */
  async find(key: Key): Promise<{ path: string; contents: Uint8Array } | undefined> {
    try {
      const { path, sum } = this.#placeOf(key);
      await checkPrivate(path);
      const contents = await readFile(path);
      return digest(contents) === (await readFile(sum, "utf8")) ? { path, contents } : undefined;
    } catch {
      return undefined;
    }
  }

  /** `build` makes the folder that it is given, and a file in it. This keeps the file, and gives its new path. */
  async keep(key: Key, build: (folder: string) => Promise<string>): Promise<string> {
    const { path, sum } = this.#placeOf(key);
    await this.inBuildFolder(dirname(path), async (folder) => {
      const built = await build(folder);
      await chmod(built, 0o700);
      await writeFile(`${built}.sum`, digest(await readFile(built)), { mode: 0o600 });
      // Renaming is atomic, so other processes see a whole file or none.
      await rename(built, path);
      await rename(`${built}.sum`, sum);
    });
    return path;
  }

  /** Names a folder for `use` to make, and removes it afterwards. */
  async inBuildFolder<T>(parent: string, use: (folder: string) => Promise<T>): Promise<T> {
    await this.#pruneOnce(parent);
    const folder = join(parent, `opfuse-build-${randomBytes(12).toString("hex")}`);
    try {
      return await use(folder);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  #placeOf(key: Key): { path: string; sum: string } {
    if (!this.folder) throw new Error(this.notes[0]);
    const stem = join(this.folder, digest(...key));
    return { path: `${stem}.${this.extension}`, sum: `${stem}.sum` };
  }

  /** Removes the build folders that killed processes left and, past the limit, the older half of the cache. */
  async #pruneOnce(parent: string): Promise<void> {
    if (this.#pruned.has(parent)) return;
    this.#pruned.add(parent);
    const stale = (await entriesOf(parent, BUILD_FOLDER)).filter(
      ({ written }) => written < Date.now() - STALE_MS,
    );
    const files = parent === this.folder ? await entriesOf(parent, CACHED_FILE, 2 * MAX_KERNELS + 1) : [];
    await Promise.allSettled(
      [...stale, ...files.slice(MAX_KERNELS)].map(({ path }) => rm(path, { recursive: true })),
    );
  }
}
