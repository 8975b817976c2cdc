// The folder that a worker keeps to.
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { OpfuseError } from "@opfuse/core";
import { messageOf, show } from "@opfuse/core/internal";

/** Follows every link, as far as the path exists. */
async function followed(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    return dirname(path) === path ? path : join(await followed(dirname(path)), basename(path));
  }
}

export class Root {
  private constructor(readonly path: string) {}

  static async open(path: string): Promise<Root> {
    try {
      return new Root(await realpath(`${path}${sep}.`));
    } catch (cause) {
      throw new OpfuseError("CONFIG", `--root must be a folder: ${messageOf(cause)}`, { cause });
    }
  }

  /** The path without its links. The refusal is the same whether or not something is there. */
  async confine(path: string): Promise<string> {
    const real = await followed(resolve(this.path, path));
    const within = relative(this.path, real);
    if (within.split(sep)[0] !== ".." && !isAbsolute(within)) return real;
    throw new OpfuseError(
      "CONFIG",
      `${show(path)} is outside the worker's root, ${show(this.path)}, or is a link that leads outside. Move it there, or start the workers with another --root.`,
    );
  }
}
