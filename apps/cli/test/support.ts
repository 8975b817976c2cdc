import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { createExecutor, reference } from "../../../packages/opfuse/src/index.js";
import { main } from "../src/internal.js";

// A test file that imports this works in a folder of its own.
const home = process.cwd();
const folder = mkdtempSync(join(tmpdir(), "opfuse-cli-"));
process.chdir(folder);
afterAll(() => {
  process.chdir(home);
  rmSync(folder, { recursive: true });
});

const STAND_INS = {
  absent: { name: "absent", open: () => Promise.reject(new Error("no device is plugged in")) },
  idle: {
    name: "idle",
    async open() {
      const backend = await reference().open();
      return Object.assign(backend, { compile: () => ({ source: "", run() {} }) });
    },
  },
};

/** Runs the command in this process, on the reference unless it names a backend. */
export async function opfuse(args, { isTTY = false } = {}) {
  const output = { stdout: "", stderr: "" };
  const stream = (name) => ({
    isTTY,
    write(text) {
      output[name] += text;
    },
  });
  const status = await main(typeof args === "string" ? args.split(" ") : args, {
    version: "1.2.3",
    backendNames: ["reference", "absent"],
    createExecutor: ({ backend = ["reference"], ...config }) =>
      createExecutor({ ...config, backend: backend.map((name) => STAND_INS[name] ?? name) }),
    stdout: stream("stdout"),
    stderr: stream("stderr"),
  });
  return { status, ...output };
}

export async function json(args) {
  const { status, stdout } = await opfuse(typeof args === "string" ? `--json ${args}` : ["--json", ...args]);
  return { status, ...JSON.parse(stdout) };
}
