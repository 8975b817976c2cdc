// The built packages inside a bundle, under Deno and under Node's permission model. Needs `.ci/tools`.
import { execFile } from "node:child_process";
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { tool } from "../../../test/support/programs.js";
import { scratchFolder } from "./support.js";

const APP = `
  import { arange, createExecutor, sum } from "opfuse";
  createExecutor()
    .then(async (executor) => ({ ...executor.backend, total: Number((await executor.evaluate(sum(arange(101)))).item()) }))
    .catch(({ code, message }) => ({ code, message }))
    .then((outcome) => console.log(JSON.stringify(outcome)));`;

/** Gives a function that runs a program in a project that has `app.mjs`, and each of `packages` installed. */
function project(packages = {}) {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, "node_modules"));
  for (const [name, path] of Object.entries({ opfuse: "../../opfuse", ...packages }))
    symlinkSync(realpathSync(fileURLToPath(new URL(path, import.meta.url))), join(cwd, "node_modules", name));
  writeFileSync(join(cwd, "package.json"), '{ "dependencies": { "opfuse": "*" } }');
  writeFileSync(join(cwd, "app.mjs"), APP);
  // pnpm sets NODE_PATH, which would let a bundle find packages that its project lacks.
  const env = { ...process.env, NODE_PATH: "", DENO_DIR: join(cwd, "deno"), DENO_NO_UPDATE_CHECK: "1" };
  return async (program, ...args) => {
    const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, env });
    return { ...JSON.parse(stdout || "{}"), stderr };
  };
}

const onWasm = (remedy) => ({ name: "cpu:wasm", total: 5050, notes: [expect.stringMatching(remedy)] });
const NATIVE = { name: "cpu:native", total: 5050, notes: [], stderr: "" };

describe.each([
  ["esm", "bundle.mjs"],
  ["cjs", "bundle.cjs"],
])("an esbuild bundle in %s", (format, file) => {
  async function bundled(packages, ...flags) {
    const run = project(packages);
    await run(
      tool("esbuild"),
      "app.mjs",
      "--bundle",
      "--platform=node",
      `--format=${format}`,
      `--outfile=${file}`,
      ...flags,
    );
    return run(process.execPath, file);
  }

  test("with koffi inside warns that it runs on wasm, and names the remedy", async () => {
    const stderr = expect.stringMatching(/slower cpu:wasm.*--external:koffi/);
    expect(await bundled({})).toMatchObject({ ...onWasm(/--external:koffi/), stderr });
  });

  test("runs native code once that is followed", async () => {
    expect(await bundled({ koffi: "../node_modules/koffi" }, "--external:koffi")).toMatchObject(NATIVE);
  });
});

test.each([
  ["", { code: "CONFIG", message: expect.stringContaining("--allow-read --allow-env") }],
  ["--allow-read", { code: "CONFIG", message: expect.stringContaining("--allow-read --allow-env") }],
  ["--allow-read --allow-env", onWasm(/Run Deno with --allow-all/)],
  ["--allow-read --allow-env --allow-sys", onWasm(/Run Deno with --allow-all/)],
  ["--allow-read --allow-env --allow-sys --allow-ffi", NATIVE],
  ["--allow-all", NATIVE],
])("deno run %s", async (flags, expected) => {
  const args = ["run", "--no-prompt", ...(flags.match(/\S+/g) ?? []), "app.mjs"];
  expect(await project()(tool("deno"), ...args)).toMatchObject(expected);
});

test("under Node's permission model, cpu opens wasm and says why", async () => {
  const flag = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  expect(await project()(process.execPath, flag, "--allow-fs-read=*", "app.mjs")).toMatchObject(
    onWasm(/permission model/),
  );
});
