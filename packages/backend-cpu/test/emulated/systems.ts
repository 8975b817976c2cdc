// Runs job.ts in a Node for another system, as `.ci/emulators` installs them.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { tool } from "../../../../test/support/programs.js";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const [ARM, WINDOWS] = ["linux-arm64", "win32-x64"].map((name) =>
  pathOf(`../../../../.cache/emulated/${name}`),
);
if (!existsSync(join(WINDOWS, "node_modules")))
  throw new Error("The emulators are not installed. Run .ci/emulators.");

export const ARM_COMPILER = "/usr/bin/aarch64-linux-gnu-gcc";
/** The first generation of AArch64, so that nothing newer can creep in. */
export const QEMU = ["qemu-aarch64", "-cpu", "cortex-a53", "-L", join(ARM, "root")];

/** The job is bundled beside that system's koffi, since Wine does not follow links. Nor can its Node write to a pipe. */
async function runJob(system, [program, ...args], job, env) {
  const cwd = mkdtempSync(join(system, "job-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const flags = [
    "--bundle",
    "--platform=node",
    "--format=esm",
    "--conditions=opfuse-source",
    "--external:koffi",
  ];
  await promisify(execFile)(tool("esbuild"), [pathOf("job.ts"), ...flags, "--outfile=job.mjs"], { cwd });
  const log = openSync(join(cwd, "log"), "w");
  const child = spawn(program, [...args, "job.mjs", JSON.stringify(job)], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", log, log],
  });
  onTestFinished(() => void child.kill());
  const [code, signal] = await once(child, "exit");
  closeSync(log);
  if (code !== 0) throw new Error(`The job ended with ${code ?? signal}: ${readFileSync(join(cwd, "log"))}`);
  return JSON.parse(readFileSync(join(cwd, "outcome.json"), "utf8"));
}

export const onArm = (job) => runJob(ARM, [...QEMU, join(ARM, "root/usr/bin/node")], job);

/** This machine's Node, on an emulated processor of its own kind. */
export const onX86 = (model, job, env) =>
  runJob(pathOf("../.."), ["qemu-x86_64", "-cpu", model, process.execPath], job, env);

export async function onWindows(job) {
  const env = { WINEPREFIX: join(WINDOWS, "prefix"), WINEDEBUG: "-all" };
  // Node refuses the version of Windows that Wine gives by default.
  await once(
    spawn("wine", ["winecfg", "-v", "win10"], { env: { ...process.env, ...env }, stdio: "ignore" }),
    "exit",
  );
  return runJob(WINDOWS, ["wine", join(WINDOWS, "node/node.exe")], job, env);
}
