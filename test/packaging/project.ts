// A user's project: empty but for what it installs.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { published } from "../../apps/release/src/workspace.js";
import { complaintsAbout, read } from "../support/examples.js";
import { run, tool } from "./shell.js";

export function emptyProject() {
  const folder = mkdtempSync(join(inject("scratch"), "project-"));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  write("package.json", '{ "private": true, "type": "module" }');
  return {
    folder,
    write,
    install: (args) => run(folder, "npm", ["install", "--no-audit", "--no-fund", ...args]),
    opfuse: (...args) => run(folder, join(folder, "node_modules/.bin/opfuse"), args),
    /** Runs a module, and gives the JSON that it prints. */
    async script(source) {
      write("script.js", source);
      return JSON.parse(await run(folder, "node", ["script.js"]));
    },
  };
}

/** What must work however `opfuse` was installed. */
export function testAsAUser(project) {
  test("the README's examples give the results shown", () => {
    expect(complaintsAbout(read("README.md"), project.folder)).toBe("");
  });

  test("its first example compiles strictly, with our declarations, and runs", async () => {
    const [, example] = /```ts\n(.*?)```/s.exec(read("README.md"));
    expect(example).toContain('from "opfuse"');
    project.write("example.ts", `${example}\nimport "opfuse/io";\n`);
    await run(project.folder, tool("tsc"), [
      "example.ts",
      "--strict",
      "--target",
      "es2022",
      "--module",
      "nodenext",
    ]);
    await run(project.folder, "node", ["example.js"]);
  });

  test.each(["cpu:native", "cpu:wasm"])("%s runs on threads", async (backend) => {
    const found = await project.script(`
      import { readdirSync } from "node:fs";
      import { createExecutor, expr, tensor } from "opfuse";
      const countThreads = () => (process.platform === "linux" ? readdirSync("/proc/self/task").length : NaN);
      const x = tensor(new Int32Array(2 ** 22).fill(3));
      async function runOn(threads) {
        const executor = await createExecutor({ backend: "${backend}", cpu: { threads } });
        const total = (await executor.evaluate(expr\`sum(\${x} * 2)\`)).item();
        return { total: Number(total), description: executor.backend.description, threads: countThreads() };
      }
      console.log(JSON.stringify([await runOn(1), await runOn(2)]));`);
    expect(found).toMatchObject([
      { total: 6 * 2 ** 22 },
      { total: 6 * 2 ** 22, description: expect.stringContaining("2 threads") },
    ]);
    if (process.platform === "linux") expect(found[1].threads).toBeGreaterThan(found[0].threads);
  });

  test("the command reads, runs, writes and compares", async () => {
    project.write("prices.csv", "day,price\nMon,3\nTue,1\nWed,4\n");
    project.write("want.csv", "3\n3\n4\n");
    await project.opfuse("run", "cummax(x, 0).values", "x=prices.csv", "--out", "peaks.npz");
    expect(await project.opfuse("compare", "peaks.npz", "want.csv")).toContain("0 of 3 elements differ");
    await expect(project.opfuse("compare", "peaks.npz", "prices.csv")).rejects.toThrow(
      "1 of 3 elements differ",
    );
    const peaks = await project.script(`
      import { readTensor } from "opfuse/io";
      console.log(JSON.stringify((await readTensor("peaks.npz")).toArray()));`);
    expect(peaks).toEqual([3, 3, 4]);
  });

  test.each(["worker", "run 1"])("%s --temporal says what to install", async (command) => {
    await expect(project.opfuse(...command.split(" "), "--temporal", "127.0.0.1:1")).rejects.toThrow(
      "npm install @opfuse/temporal",
    );
  });

  test("the command finds every part that loads on demand", async () => {
    const { version, backends } = JSON.parse(await project.opfuse("doctor", "--json"));
    expect(version).toBe(published.get("opfuse").manifest.version);
    expect(backends.find(({ name }) => name === "gpu:webgpu").detail).toMatch(/npm install webgpu/);
    expect(await project.opfuse("doctor", "--backend", "reference", "--filter", "xlogy")).toMatch(
      /[1-9]\d* passed, 0 failed/,
    );
  });
}
