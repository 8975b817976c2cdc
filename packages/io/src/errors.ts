// The wording that every format's errors share.
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import type { ReadOptions } from "./options.js";

export const damaged = (problem: string, cause?: unknown): OpfuseError =>
  new OpfuseError("FORMAT", `${problem}. Check that the file is whole, and in this format.`, { cause });

/** An option as a message suggests it, in code and on the command line. */
export function setting(name: keyof ReadOptions, value: string | number | boolean): string {
  const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return `${name}: ${JSON.stringify(value)} (--${flag} ${JSON.stringify(value)})`;
}

/** Puts the file's name before any error, and gives a code to those of the file system. */
export async function namingFile<T>(file: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof OpfuseError)
      throw new OpfuseError(cause.code, `${file}: ${cause.message}`, { cause });
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    const reason = messageOf(cause).split(",")[0];
    throw new OpfuseError(
      "CONFIG",
      `${file}: ${reason}. Check the path, its permissions and the free space.`,
      { cause },
    );
  }
}
