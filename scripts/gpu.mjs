// Checks this computer's GPU on both engines, and then measures it, in under eight minutes.
// `--filter TEXT` narrows the checks to some conformance cases. Other flags go to the benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/** No job of the benchmark starts after this, which leaves the last one a minute. */
const LAST_START_SECONDS = 420;
const DID_NOT_OPEN = 2;

async function run(script, args, prefix = "") {
  const child = spawn(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  createInterface(child.stdout).on("line", (line) => console.log(prefix + line));
  createInterface(child.stderr).on("line", (line) => console.error(prefix + line));
  const [status] = await once(child, "close");
  return status;
}

const flags = process.argv.slice(2);
const filter = flags.includes("--filter") ? flags.splice(flags.indexOf("--filter"), 2).slice(1) : [];

// Most of a check's time goes to compiling, on one core, so the two run at once.
const statuses = await Promise.all(
  ["cuda", "webgpu"].map((engine) =>
    run("../packages/backend-gpu/scripts/conformance.mjs", [engine, ...filter], `gpu:${engine}: `),
  ),
);
// The benchmark checks its own answers, and fails if neither engine opens.
const seconds = Math.max(1, Math.floor(LAST_START_SECONDS - process.uptime()));
const measured = await run("../apps/bench/dist/gpu/main.js", ["--seconds", String(seconds), ...flags]);
if (measured !== 0 || statuses.some((status) => status !== 0 && status !== DID_NOT_OPEN))
  process.exitCode = 1;
