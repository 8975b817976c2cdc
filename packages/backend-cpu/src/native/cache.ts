// Compiled libraries on disk. Loading one runs its code, so the folder must be the user's alone and each file whole.
import { createHash } from "node:crypto";
import { chmod, mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf } from "@opfuse/core/internal";
import { type Compiler, CompilerHung } from "./compiler.js";

const MAX_LIBRARIES = 4096;
const OURS = /^(?:[0-9a-f]{64}\.(?:so|sum)|opfuse-build-\w{6})$/;

const digest = (...parts: (string | Uint8Array)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");

const defaultFolder = (): string =>
  process.env.OPFUSE_CACHE_DIR || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "opfuse");

async function checkPrivate(path: string): Promise<void> {
  const { uid, mode } = await stat(path);
  if (uid !== process.getuid?.() || mode & 0o022) throw new Error(`${path} can be written by other users`);
}

export class LibraryCache {
  #pruned = false;

  private constructor(
    private readonly compiler: Compiler,
    /** Absent if it cannot be trusted or made, in which case every library is built anew. */
    private readonly folder: string | undefined,
    readonly notes: readonly string[],
  ) {}

  static async open(compiler: Compiler, requested: string | undefined): Promise<LibraryCache> {
    try {
      const folder = resolve(requested ?? defaultFolder());
      await mkdir(folder, { recursive: true, mode: 0o700 });
      await checkPrivate(folder);
      return new LibraryCache(compiler, folder, []);
    } catch (error) {
      return new LibraryCache(compiler, undefined, [
        `Compiled kernels are not kept on disk: ${messageOf(error)}.`,
      ]);
    }
  }

  /** Calls `open` with the path of a library built from `source`. The file may be gone afterwards. */
  async load<T>(source: string, linkFlags: readonly string[], open: (path: string) => T): Promise<T> {
    if (this.folder) {
      const stem = join(this.folder, digest(this.compiler.identity, source));
      try {
        await checkPrivate(`${stem}.so`);
        // A truncated library would crash the loader instead of failing to load.
        if (digest(await readFile(`${stem}.so`)) === (await readFile(`${stem}.sum`, "utf8")))
          return open(`${stem}.so`);
      } catch {
        // It is missing or damaged, and is built again.
      }
      try {
        return await this.#build(this.folder, source, linkFlags, async (path) =>
          open(await this.#publish(path, stem)),
        );
      } catch (error) {
        // The folder may be read-only, full, or mounted without the right to execute.
        if (error instanceof CompilerHung) throw error;
      }
    }
    return this.#build(tmpdir(), source, linkFlags, async (path) => open(path));
  }

  async #build<T>(
    parent: string,
    source: string,
    linkFlags: readonly string[],
    use: (path: string) => Promise<T>,
  ): Promise<T> {
    const workshop = await mkdtemp(join(parent, "opfuse-build-"));
    try {
      const path = join(workshop, "library.so");
      await this.compiler.build(source, path, linkFlags);
      return await use(path);
    } finally {
      await rm(workshop, { recursive: true, force: true });
    }
  }

  /** Renaming is atomic, so other processes see a whole file or none. */
  async #publish(path: string, stem: string): Promise<string> {
    await this.#pruneOnce();
    await chmod(path, 0o700);
    await writeFile(`${path}.sum`, digest(await readFile(path)), { mode: 0o600 });
    await rename(path, `${stem}.so`);
    await rename(`${path}.sum`, `${stem}.sum`);
    return `${stem}.so`;
  }

  /** Past the limit, the older half goes. */
  async #pruneOnce(): Promise<void> {
    if (this.#pruned) return;
    this.#pruned = true;
    const folder = this.folder as string;
    const paths = (await readdir(folder)).filter((name) => OURS.test(name)).map((name) => join(folder, name));
    if (paths.length <= 2 * MAX_LIBRARIES) return;
    const dated = await Promise.all(
      paths.map(async (path) => ({ path, written: (await stat(path)).mtimeMs })),
    );
    const oldest = dated.sort((a, b) => b.written - a.written).slice(MAX_LIBRARIES);
    await Promise.all(oldest.map(({ path }) => rm(path, { recursive: true, force: true })));
  }
}
