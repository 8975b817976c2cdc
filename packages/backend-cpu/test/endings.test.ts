// What is left when a thread or a process ends without disposing of its executor.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { hasCompilers } from "../../../test/support/programs.js";
import { inProcess, scratchFolder, wrappedCompiler } from "./support.js";

/** Defines `start()`, which gives a worker thread that runs `body`. */
const workerOf = (body) => `
  import { once } from "node:events";
  import { Worker } from "node:worker_threads";
  const start = () => new Worker(${JSON.stringify(`(async () => {
    const { parentPort } = require("node:worker_threads");
    const [{ cpu }, { createExecutor }, ops] = await Promise.all(
      ["@opfuse/backend-cpu", "@opfuse/executor", "@opfuse/ops"].map((name) => import(name)));
    ${body}
  })()`)}, { eval: true, execArgv: [] });`;

describe.runIf(hasCompilers && process.platform === "linux")("cpu:native", () => {
  const ENDINGS = [
    ["returns", "", `await once(worker, "exit")`],
    ["is terminated", "setInterval(() => executor, 1000);", "await worker.terminate()"],
  ];
  test.each(
    ENDINGS.flatMap(([how, ...code]) => [undefined, "cc"].map((compiler) => [how, compiler, ...code])),
  )(
    "gives back the memory, kernels and threads of a worker that %s (compiler: %s)",
    async (_, compiler, linger, end) => {
      const job = `
      const executor = await createExecutor({ backend: cpu(${JSON.stringify({ engine: "native", threads: 4, compiler })}) });
      globalThis.kept = await executor.evaluate(ops.full([2 ** 26], 1), { resident: true });
      parentPort.postMessage("done");
      ${linger}`;
      const output = await inProcess(`${workerOf(job)}
      import { readdirSync, readFileSync } from "node:fs";
      const held = () => ({
        mebibytes: process.memoryUsage.rss() / 2 ** 20,
        threads: readdirSync("/proc/self/task").length,
        libraries: new Set(readFileSync("/proc/self/maps", "utf8").match(/[0-9a-f]{64}\\.so/g)).size,
        code: readFileSync("/proc/self/maps", "utf8").match(/ r-xp 0+ 00:00 0 +$/gm)?.length ?? 0,
      });
      const before = held();
      const worker = start();
      await once(worker, "message");
      ${end};
      console.log(JSON.stringify([before, held()]));`);
      const [before, after] = JSON.parse(output);
      // The tensor alone is 256 MiB, and the one library that stays is C's runtime.
      expect(after.mebibytes - before.mebibytes).toBeLessThan(128);
      expect(after).toMatchObject({
        threads: before.threads,
        libraries: compiler ? 1 : 0,
        code: before.code,
      });
    },
  );

  /** A compiler that never finishes, and has a subprocess and a temporary file, as real ones do. */
  function stuckCompiler() {
    const { folder, compiler, cacheDir } = wrappedCompiler(
      'mktemp; sleep 600 & echo $$ $! > "$HERE/pids"; mv "$HERE/pids" "$HERE/started"; wait',
    );
    const TMPDIR = scratchFolder();
    const isRunning = (pid) => {
      try {
        return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
      } catch {
        return false;
      }
    };
    return {
      env: { TMPDIR },
      opening: `cpu(${JSON.stringify({ compiler, cacheDir })}).open();`,
      started: `
        import { existsSync, readdirSync } from "node:fs";
        while (!existsSync("${folder}/started")) await new Promise((wake) => setTimeout(wake, 10));`,
      cacheDir,
      expectGone: () =>
        vi.waitFor(() => {
          const pids = readFileSync(join(folder, "started"), "utf8").trim().split(" ");
          expect([pids.filter(isRunning), readdirSync(cacheDir), readdirSync(TMPDIR)]).toEqual([[], [], []]);
        }, 20_000),
    };
  }

  test.each(["SIGINT", "SIGKILL"])(
    "%s still ends the process, and its compiler and build folder too",
    async (signal) => {
      const { env, opening, started, expectGone } = stuckCompiler();
      const run = inProcess(`${opening} ${started} process.kill(process.pid, "${signal}");`, { env });
      await expect(run).rejects.toMatchObject({ signal });
      await expectGone();
    },
  );

  test("builds that wait for a free core leave no folder either", async () => {
    const { folder, compiler, cacheDir } = wrappedCompiler(
      'if [ -e "$HERE/opened" ]; then touch "$HERE/started"; sleep 600; fi',
    );
    const script = `
      import { existsSync, writeFileSync } from "node:fs";
      import { availableParallelism } from "node:os";
      const executor = await createExecutor({ backend: cpu(${JSON.stringify({ compiler, cacheDir })}) });
      writeFileSync("${folder}/opened", "");
      for (let x = ops.arange(9), count = availableParallelism() + 2; count > 0; count--) executor.evaluate((x = ops.exp(x)));
      do await new Promise((wake) => setTimeout(wake, 300));
      while (!existsSync("${folder}/started"));
      process.kill(process.pid, "SIGINT");`;
    await expect(inProcess(script)).rejects.toMatchObject({ signal: "SIGINT" });
    const builds = () => readdirSync(cacheDir).filter((name) => name.startsWith("opfuse-build-"));
    await expect.poll(builds, { timeout: 20_000 }).toEqual([]);
  });

  test("a terminated worker's compiler and build folder go while the process lives on", async () => {
    const { env, opening, started, cacheDir, expectGone } = stuckCompiler();
    const script = `${workerOf(opening)}
      const worker = start();
      ${started}
      await worker.terminate();
      while (readdirSync("${cacheDir}").length > 0) await new Promise((wake) => setTimeout(wake, 10));`;
    await inProcess(script, { env, timeout: 60_000 });
    await expectGone();
  });
});
