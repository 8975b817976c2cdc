import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { mul } from "@opfuse/ops";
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

export const doubled = async (executor) => (await executor.evaluate(mul(tensor([1, 2, 3]), 2))).toArray();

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

/** A `node` for `inProcess` that runs under a `ulimit`. */
export const nodeUnder = (limit) => ["sh", "-c", `ulimit ${limit}; exec "$@"`, "sh", process.execPath];

export const sanitizerLibrary = () =>
  execFileSync("gcc", ["-print-file-name=libasan.so"], { encoding: "utf8" }).trim();

const sanitized = (target) =>
  JSON.stringify({
    engine: "native",
    compiler: "gcc",
    threads: 2,
    compilerFlags: [target, "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
  });

/** Like `inProcess`, with a `backend` whose kernels are built with AddressSanitizer and UBSan. */
export function underSanitizers(body, target = "-march=native") {
  const script = `delete process.env.LD_PRELOAD; const backend = cpu(${sanitized(target)}); ${body}`;
  return inProcess(script, {
    env: { LD_PRELOAD: sanitizerLibrary(), ASAN_OPTIONS: "detect_leaks=0" },
    timeout: 850_000,
  });
}

/** Gives how many different ops the graphs held. */
export async function sanitizeRandomGraphs(options) {
  const output = await underSanitizers(`
    import { checkAgainstReference } from "@opfuse/conformance/internal";
    const coverage = await checkAgainstReference(await createExecutor({ backend }), ${JSON.stringify(options)});
    console.log(coverage.size);`);
  return Number(output);
}
