// The built command, as a process. Its other tests run it from source, and so never meet the bundle.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";

const COMMAND = fileURLToPath(new URL("../bin/opfuse.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "opfuse-launch-"));
afterAll(() => rmSync(folder, { recursive: true }));
for (const name of ["a1.csv", "a2.csv"]) writeFileSync(join(folder, name), "name,v\np,3\nq,1\np,2\n");

function opfuse(args, { cwd = folder, env = {} } = {}) {
  const { stdout, stderr } = spawnSync(process.execPath, [COMMAND, "--json", ...args], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, OPFUSE_BACKEND: "", NODE_DEBUG: "esm", ...env },
    maxBuffer: 2 ** 28,
  });
  return { ...JSON.parse(stdout), isBundled: !stderr.includes("/core/dist/") };
}

test.each(["npz", "parquet", "arrow"])("the bundle writes and reads %s", (format) => {
  expect(opfuse(["run", "v * 2", "a1.csv", "--out", `out.${format}`]).out).toBe(`out.${format}`);
  expect(opfuse(["run", "x", `out.${format}`])).toMatchObject({
    isBundled: true,
    results: [{ values: [6, 2, 4] }],
  });
});

test.each(["cpu", "cpu:wasm", "reference"])("the bundle holds all that %s loads on demand", (backend) => {
  const formula =
    "[sort(v, 0).values, median(v), matmul(v, v), sum(v, 0, { by: name }), amax(arange(1000000))]";
  const { results, isBundled } = opfuse(["run", formula, "a1.csv", "--backend", backend]);
  expect([isBundled, ...results.map(({ values }) => values)]).toEqual([
    true,
    [1, 2, 3],
    2,
    14,
    [5, 1],
    999_999,
  ]);
});

test("the bundle streams a glob", () => {
  expect(opfuse(["run", "sum(v)", "a*.csv", "--stream"])).toMatchObject({
    isBundled: true,
    results: [{ values: 12 }],
  });
});

test.each([
  ["a flag", ["--backend", "npu,reference"], {}],
  ["the environment", [], { OPFUSE_BACKEND: "npu,reference" }],
])("an accelerator that %s names is loaded from its package", (_, flags, env) => {
  expect(opfuse(["run", "1 + 2", ...flags], { env })).toMatchObject({
    isBundled: false,
    results: [{ values: 3 }],
  });
});

test("an outside backend shares core with the command", () => {
  const cwd = join(folder, "project");
  mkdirSync(cwd);
  const umbrella = new URL("../dist/index.js", import.meta.url);
  writeFileSync(join(cwd, "mine.mjs"), `export { reference as default } from "${umbrella}";`);
  writeFileSync(join(cwd, "opfuse.config.json"), '{ "backend": { "package": "./mine.mjs" } }');
  expect(opfuse(["run", "cumsum(v, 0)", "../a1.csv"], { cwd })).toMatchObject({
    isBundled: false,
    results: [{ values: [3, 4, 6] }],
  });
});
