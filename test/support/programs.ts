// Programs that some tests need, and that a user's machine may lack.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const onPath = (...names) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);

/** For `describe.skipIf`: says what is skipped and how to get it. In CI, nothing may be missing. */
export function skipsWithout(found, tests, remedy) {
  if (found) return false;
  if (process.env.CI) throw new Error(`CI must run ${tests}. ${remedy}`);
  // Vitest drops the console output of a file whose tests are all skipped.
  process.stderr.write(`Skipped ${tests}. ${remedy}\n`);
  return true;
}

export const hasCompilers = Boolean(onPath("cc") && onPath("c++"));

export const CPU_ENGINES = hasCompilers ? ["native", "wasm"] : ["wasm"];
