import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createExecutor } from "@opfuse/executor";
import { onTestFinished } from "vitest";
import { cpu } from "../src/index.js";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function open(options) {
  const executor = await createExecutor({ backend: cpu(options) });
  onTestFinished(() => executor.dispose());
  return executor;
}

/** A compiler that runs `script` first, with `$HERE` set to its own folder, and then the real one. */
export function wrappedCompiler(script) {
  const folder = scratchFolder();
  const compiler = join(folder, "cc");
  writeFileSync(compiler, `#!/bin/sh\nHERE='${folder}'\n${script}\nexec cc "$@"\n`, { mode: 0o755 });
  return { folder, compiler, cacheDir: join(folder, "cache") };
}

export const COUNT_RUNS = 'echo >> "$HERE/runs"';
export const runsIn = (folder) => readFileSync(join(folder, "runs"), "utf8").length;

const IMPORTS = `
  import { cpu } from "@opfuse/backend-cpu";
  import { tensor } from "@opfuse/core";
  import { createExecutor } from "@opfuse/executor";
  import * as ops from "@opfuse/ops";
`;

/** Runs a module against the built packages, in a process that must exit by itself, and gives what it printed. */
export async function inProcess(body, { env = {}, timeout = 100_000, node = [process.execPath] } = {}) {
  const [program, ...args] = [...node, "--input-type=module", "-e", IMPORTS + body];
  const cwd = fileURLToPath(new URL("..", import.meta.url));
  const { stdout } = await promisify(execFile)(program, args, {
    cwd,
    timeout,
    env: { ...process.env, ...env },
  });
  return stdout.trim();
}
