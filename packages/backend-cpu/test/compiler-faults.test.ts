import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { add, mul } from "@opfuse/ops";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { expectNoUserText } from "../../../test/support/user-text.js";
import { Compiler } from "../src/native/compiler.js";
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

  test("runs short of registers: the process outlives the kernel", async () => {
    const script = `
      const executor = await createExecutor({ backend: cpu({ compiler: "cc", threads: 1 }) });
      const x = tensor(new Float64Array(280_316 * 2).fill(3), { shape: [280_316, 2] });
      const { data } = await executor.evaluate(ops.log1p(ops.cumsum(ops.abs(ops.lgamma(x)), 1, { reverse: true })));
      for (let index = 0, kept = []; index < 3e6; index++) kept[index % 1e5] = [index];
      console.log(data[0]);`;
    expect(Number(await inProcess(script))).toBeCloseTo(Math.log1p(2 * Math.LN2), 12);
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

  test("hangs: the builds that wait behind it fail too, and a later one is tried", async () => {
    const { folder, compiler: path } = wrappedCompiler('[ -e "$HERE/mended" ] || exec sleep 600');
    const compiler = new Compiler([path], []);
    const build = () => compiler.build("int x;", join(scratchFolder(), "build"), []);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const builds = Array.from({ length: availableParallelism() + 3 }, () => build().catch(String));
    await vi.advanceTimersByTimeAsync(30_000);
    vi.useRealTimers();
    writeFileSync(join(folder, "mended"), "");
    for (const outcome of await Promise.all(builds)) expect(outcome).toMatch(/did not finish within 30 s/);
    expect(existsSync(await build())).toBe(true);
  });

  test("cannot start for want of file descriptors: DEVICE, until there are some", async () => {
    const script = `
      import { closeSync, openSync } from "node:fs";
      const executor = await createExecutor({ backend: cpu({ engine: "native", compiler: "cc", cacheDir: "${scratchFolder()}" }) });
      const attempt = () => executor.evaluate(ops.neg(tensor([1]))).then((y) => y.item(), (error) => error.code);
      const held = [];
      try { for (;;) held.push(openSync("/dev/null")); } catch {}
      const starved = await attempt();
      for (const descriptor of held) closeSync(descriptor);
      console.log(starved, await attempt());`;
    expect(await inProcess(script, { node: nodeUnder("-n 256") })).toBe("DEVICE -1");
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
    for (const options of [{ engine: "native", compiler: "cc" }, { engine: "native" }, { engine: "wasm" }])
      expectNoUserText(await open(options), /kernel/);
  });
});
