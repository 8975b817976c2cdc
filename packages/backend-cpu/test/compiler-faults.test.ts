import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { add, defineOp, mul } from "@opfuse/ops";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { COUNT_RUNS, inProcess, open, runsIn, scratchFolder, wrappedCompiler } from "./support.js";

const doubled = async (executor) => (await executor.evaluate(mul(tensor([1, 2, 3]), 2))).toArray();

const doubleInProcess = (options) =>
  inProcess(`
    const executor = await createExecutor({ backend: cpu(${JSON.stringify({ engine: "native", ...options })}) });
    console.log(String((await executor.evaluate(ops.mul(tensor([1, 2, 3]), 2))).data));
  `);

describe("the compiler", () => {
  test("is missing: cpu opens wasm and says why, and cpu:native refuses", async () => {
    const executor = await open({ compiler: "no-such-compiler" });
    expect(executor.backend.name).toBe("cpu:wasm");
    expect(executor.backend.notes.join()).toMatch(/no C compiler was found \(tried no-such-compiler\)/);
    expect(await doubled(executor)).toEqual([2, 4, 6]);
    await expect(open({ engine: "native", compiler: "no-such-compiler" })).rejects.toMatchObject({
      code: "BACKEND_UNAVAILABLE",
    });
  });

  test("fails: cpu opens wasm, and explain quotes the compiler", async () => {
    const { compiler, cacheDir } = wrappedCompiler("echo 'licence expired' >&2; exit 3");
    const executor = await open({ compiler, cacheDir });
    expect(String(executor.explain(mul(tensor([1]), 2)))).toMatch(
      /cpu:wasm[\s\S]*exit code 3.*licence expired/,
    );
  });

  test("claims success and writes nothing: cpu opens wasm", async () => {
    const { compiler, cacheDir } = wrappedCompiler("exit 0");
    expect((await open({ compiler, cacheDir })).backend.name).toBe("cpu:wasm");
  });

  test("hangs: it is killed, and cpu opens wasm", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(
      'echo $$ > "$HERE/pid"; mv "$HERE/pid" "$HERE/started"; exec sleep 600',
    );
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const opening = open({ compiler, cacheDir });
    while (!existsSync(join(folder, "started"))) await new Promise(setImmediate);
    vi.advanceTimersByTime(30_000);
    vi.useRealTimers();
    expect((await opening).backend.notes.join()).toMatch(/did not finish within 30 s/);
    const pid = Number(readFileSync(join(folder, "started"), "utf8"));
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow());
  });

  test("hangs on a kernel: an abort still ends the evaluation, and dispose does not wait", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler('[ -e "$HERE/hang" ] && exec sleep 600');
    const executor = await open({ engine: "native", compiler, cacheDir });
    writeFileSync(join(folder, "hang"), "");
    const evaluation = executor.evaluate(add(tensor([1]), 1), { signal: AbortSignal.timeout(100) });
    await expect(evaluation).rejects.toMatchObject({ name: "TimeoutError" });
    await executor.dispose();
    expect(readdirSync(cacheDir).filter((name) => name.startsWith("opfuse-build"))).toEqual([]);
  });

  test("disappears: loaded kernels still run, new ones are DEVICE errors, and it may come back", async () => {
    const { compiler, cacheDir } = wrappedCompiler("");
    const executor = await open({ engine: "native", compiler, cacheDir });
    await doubled(executor);
    const script = readFileSync(compiler);
    rmSync(compiler);
    await expect(executor.evaluate(add(tensor([1]), 1))).rejects.toMatchObject({ code: "DEVICE" });
    expect(await doubled(executor)).toEqual([2, 4, 6]);
    writeFileSync(compiler, script, { mode: 0o755 });
    expect((await executor.evaluate(add(tensor([1]), 1))).item()).toBe(2);
  });

  test("runs once for a structure, whatever the shape, strides or numbers", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(COUNT_RUNS);
    const executor = await open({ engine: "native", compiler, cacheDir });
    const before = runsIn(folder);
    for (let size = 1; size < 200; size++) {
      const x = tensor(new Float32Array(3 * size).fill(1), { shape: [3, size] });
      expect((await executor.evaluate(mul(x, size + 0.5))).data.at(-1)).toBe(size + 0.5);
    }
    expect(runsIn(folder) - before).toBe(1);
  });

  test("never sees a user's names or option values", async () => {
    const marked = defineOp({
      name: "canary_name",
      operands: ["canary_operand"],
      options: { canary_option: ['*/ canary_value "'] },
      body: (x) => add(x, 1),
    });
    for (const engine of ["native", "wasm"]) {
      const { source } = (await open({ engine })).explain(marked(tensor([1]))).kernels[0];
      expect(source).toMatch(/kernel/);
      expect(source).not.toMatch(/canary/);
    }
  });
});

describe("the disk cache", () => {
  test("is filled by several processes at once, and then no compiler runs", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(COUNT_RUNS);
    const outputs = await Promise.all([1, 2, 3, 4].map(() => doubleInProcess({ compiler, cacheDir })));
    expect(outputs).toEqual(new Array(4).fill("2,4,6"));
    const before = runsIn(folder);
    expect(await doubleInProcess({ compiler, cacheDir })).toBe("2,4,6");
    expect(runsIn(folder)).toBe(before);
    expect(readdirSync(cacheDir)).toHaveLength(4);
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
    expect([runsIn(folder) - runs, readdirSync(cacheDir)]).toEqual([2, files]);
  });

  test("cannot be made: kernels are built elsewhere", async () => {
    const blocker = join(scratchFolder(), "file");
    writeFileSync(blocker, "");
    expect(await doubleInProcess({ cacheDir: join(blocker, "cache") })).toBe("2,4,6");
  });

  // Root can write anywhere, so the compiler's refusal stands in for a full or read-only disk.
  test("refuses writes: kernels are built elsewhere", async () => {
    const { compiler, cacheDir } = wrappedCompiler(
      'case "$*" in *"$HERE/cache"*) echo "No space left on device" >&2; exit 1;; esac',
    );
    mkdirSync(cacheDir, { mode: 0o500 });
    expect(await doubleInProcess({ compiler, cacheDir })).toBe("2,4,6");
    expect(readdirSync(cacheDir)).toEqual([]);
  });
});
