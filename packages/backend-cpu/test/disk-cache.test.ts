import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  COUNT_RUNS,
  doubled,
  inProcess,
  nodeUnder,
  open,
  runsIn,
  scratchFolder,
  wrappedCompiler,
} from "./support.js";

const NOBODY = 65534;
/** The runtime, the probe and one kernel. */
const LIBRARIES = 3;

const doubling = (options) => `
  const executor = await createExecutor({ backend: cpu(${JSON.stringify({ engine: "native", compiler: "cc", ...options })}) });
  console.log(String((await executor.evaluate(ops.mul(tensor([1, 2, 3]), 2))).data));`;
const doubleInProcess = (options) => inProcess(doubling(options));

describe("the disk cache", () => {
  test("is filled by several processes at once, and then no compiler runs", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(COUNT_RUNS);
    const outputs = await Promise.all([1, 2, 3, 4].map(() => doubleInProcess({ compiler, cacheDir })));
    expect(outputs).toEqual(new Array(4).fill("2,4,6"));
    const before = runsIn(folder);
    expect(await doubleInProcess({ compiler, cacheDir })).toBe("2,4,6");
    expect(runsIn(folder)).toBe(before);
    expect(readdirSync(cacheDir)).toHaveLength(2 * LIBRARIES);
  });

  test("is corrupt: the libraries are built again", async () => {
    const cacheDir = scratchFolder();
    await doubleInProcess({ cacheDir });
    for (const name of readdirSync(cacheDir))
      if (name.endsWith(".so")) truncateSync(join(cacheDir, name), 3000);
    expect(await doubleInProcess({ cacheDir })).toBe("2,4,6");
  });

  test("is writable by others: it is neither read nor written, and the backend says so", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(COUNT_RUNS);
    await doubleInProcess({ compiler, cacheDir });
    chmodSync(cacheDir, 0o777);
    const [runs, files] = [runsIn(folder), readdirSync(cacheDir)];
    const executor = await open({ engine: "native", compiler, cacheDir });
    expect(await doubled(executor)).toEqual([2, 4, 6]);
    expect(executor.backend.notes.join()).toMatch(/can be written by other users/);
    expect([runsIn(folder) - runs, readdirSync(cacheDir)]).toEqual([LIBRARIES, files]);
  });

  test("cannot be made: kernels are built elsewhere", async () => {
    const blocker = join(scratchFolder(), "file");
    writeFileSync(blocker, "");
    expect(await doubleInProcess({ cacheDir: join(blocker, "cache") })).toBe("2,4,6");
  });

  test("is read-only: what it holds is used, and the rest is built elsewhere", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(COUNT_RUNS);
    let prelude = "";
    // Root can write anywhere, so the process gives that up, once it has loaded what only root may be able to read.
    if (process.getuid() === 0) {
      chownSync(folder, NOBODY, NOBODY);
      prelude = `await cpu({ engine: "native", compiler: "cc" }).open(); process.setuid(${NOBODY});`;
    }
    const run = (script) => inProcess(prelude + script);
    await run(`await cpu(${JSON.stringify({ engine: "native", compiler, cacheDir })}).open();`);
    const [runs, files] = [runsIn(folder), readdirSync(cacheDir)];
    chmodSync(cacheDir, 0o500);
    onTestFinished(() => chmodSync(cacheDir, 0o700));
    expect(await run(doubling({ compiler, cacheDir }))).toBe("2,4,6");
    expect([runsIn(folder) - runs, readdirSync(cacheDir)]).toEqual([1, files]);
  });

  // A limit on the size of files makes writes fail part way, as a full disk does.
  test("is full: kernels are built elsewhere, and no part of one is left", async () => {
    const { compiler, cacheDir } = wrappedCompiler('case "$*" in *"$HERE/cache"*) ulimit -f 8;; esac');
    expect(await doubleInProcess({ compiler, cacheDir })).toBe("2,4,6");
    expect(readdirSync(cacheDir)).toEqual([]);
  });

  test("is full, like every other folder: cpu opens wasm, or runs what is cached and gives DEVICE for the rest", async () => {
    const cacheDir = scratchFolder();
    const whenFull = (script) => inProcess(script, { node: nodeUnder("-f 0") });
    const name = "console.log(executor.backend.name);";
    expect(await whenFull(doubling({ engine: undefined, cacheDir }) + name)).toBe("2,4,6\ncpu:wasm");
    await doubleInProcess({ cacheDir });
    const uncached = "await executor.evaluate(ops.neg(tensor([1]))).catch(({ code }) => console.log(code));";
    expect(await whenFull(doubling({ cacheDir }) + uncached)).toBe("2,4,6\nDEVICE");
    expect(readdirSync(cacheDir)).toHaveLength(2 * LIBRARIES);
  });

  test("holds folders of builds that were killed: the old ones go, there and among temporary files", async () => {
    const [cacheDir, TMPDIR] = [scratchFolder(), scratchFolder()];
    const names = ["opfuse-build-killed", "opfuse-build-active", "opfuse-other-killed"];
    for (const parent of [cacheDir, TMPDIR]) {
      for (const name of names) {
        mkdirSync(join(parent, name));
        writeFileSync(join(parent, name, "library.so"), "");
        if (name.endsWith("killed")) utimesSync(join(parent, name), 0, 0);
      }
    }
    const { compiler } = wrappedCompiler(`case "$*" in *${cacheDir}*) exit 1;; esac`);
    await inProcess(`await cpu(${JSON.stringify({ compiler, cacheDir })}).open();`, { env: { TMPDIR } });
    for (const parent of [cacheDir, TMPDIR]) expect(readdirSync(parent)).toEqual(names.slice(1));
  });

  test("has outgrown its limit: the older half goes, and nobody else's file", async () => {
    const cacheDir = join(scratchFolder(), "cache");
    mkdirSync(cacheDir, { mode: 0o700 });
    const stems = Array.from({ length: 4100 }, (_, index) => String(index).padStart(64, "0"));
    const names = ["notes.txt", ...stems.flatMap((stem) => [`${stem}.so`, `${stem}.sum`])];
    const paths = names.map((name) => join(cacheDir, name));
    for (const [written, path] of paths.entries()) {
      writeFileSync(path, "");
      utimesSync(path, written, written);
    }
    expect(await doubleInProcess({ cacheDir })).toBe("2,4,6");
    expect([paths[0], paths[1], paths[4000], paths.at(-4000)].map(existsSync)).toEqual([
      true,
      false,
      false,
      true,
    ]);
  });
});
