// Programs that some tests need, and that a user's machine may lack.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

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

/** The program of one of the tools that `.ci/tools` installs. It throws if that has not been run. */
export function tool(name) {
  const folder = fileURLToPath(new URL(`../../.cache/tools/${name}/bin`, import.meta.url));
  if (!existsSync(folder))
    throw new Error(`${name} is not installed. Run .ci/tools, which needs micromamba.`);
  // GCC's name starts with its target.
  const program = new RegExp(`(^|-gnu-)${name.split("-")[0]}$`);
  return join(
    folder,
    readdirSync(folder).find((file) => program.test(file)),
  );
}

export const hasCompilers = Boolean(onPath("cc") && onPath("c++"));

/** Elsewhere, cpu:native goes through C. */
const hasMachineCode = ["linux x64", "linux arm64", "win32 x64"].includes(
  `${process.platform} ${process.arch}`,
);

export const CPU_ENGINES = hasMachineCode || hasCompilers ? ["native", "wasm"] : ["wasm"];
