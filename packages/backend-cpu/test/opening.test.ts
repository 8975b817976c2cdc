// What cpu:native opens on, and what it falls back to when its machine code cannot run.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { exp } from "@opfuse/ops";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasCompilers } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { obstacleTo, traitsOf } from "../src/jit/x86/features.js";
import { FORMS, formOf } from "../src/jit/x86/forms.js";
import { setsHere } from "./jit/support.js";
import { doubled, inProcess, open, scratchFolder } from "./support.js";

const sets = await setsHere();

afterEach(() => vi.unstubAllEnvs());

function pretend(key, value) {
  const real = Object.getOwnPropertyDescriptor(process, key);
  Object.defineProperty(process, key, { value });
  onTestFinished(() => void Object.defineProperty(process, key, real));
}

describe.runIf(sets.length > 0 && process.platform === "linux")("cpu", () => {
  test("opens the widest machine code with an empty PATH, and writes no file", async () => {
    vi.stubEnv("PATH", "");
    const cacheDir = scratchFolder();
    const executor = await open({ cacheDir, threads: 2 });
    expect(executor.backend).toMatchObject({
      name: "cpu:native",
      description: `machine code for ${sets.at(-1)}, 2 threads`,
      notes: [],
    });
    expect(await doubled(executor)).toEqual([2, 4, 6]);
    expect(readdirSync(cacheDir)).toEqual([]);
  });

  test("explains a kernel as a listing", async () => {
    const [{ source }] = (await open()).explain(exp(tensor([1, 2, 3]))).kernels;
    expect(source).toMatch(
      /^entry:\n[\s\S]+^kernel:\n[\s\S]+^ {2}(vfmadd\d+ps|fmla) [\s\S]+^\.C0: \.long 0x/m,
    );
  });

  test("maps no code that can be written, and unmaps it once it leaves the cache", async () => {
    const output = await inProcess(
      `import { readFileSync } from "node:fs";
      const pages = (rights) => [...readFileSync("/proc/self/maps", "utf8").matchAll(/^(\\w+)-(\\w+) (...)p 0+ 00:00 0 +$/gm)]
        .reduce((sum, [, from, to, has]) => sum + (has === rights ? ("0x" + to) - ("0x" + from) : 0) / 4096, 0);
      const { Executables, MAX_KERNELS } = await import("./dist/executables.js");
      const { Code } = await import("./dist/schedule/code.js");
      const { openMachineCode } = await import("./dist/native/machine-code.js");
      const executables = new Executables(await openMachineCode((await import("koffi")).default));
      const before = pages("r-x");
      for (let key = 0; key < 3 * MAX_KERNELS; key++) await executables.load(String(key), () => new Code().finish());
      executables.ready("0");
      const full = { kept: (pages("r-x") - before) / MAX_KERNELS, writable: pages("rwx") };
      await executables.unloadAll();
      console.log(JSON.stringify({ ...full, left: pages("r-x") - before }));`,
      // V8's own code is writable.
      { node: [process.execPath, "--jitless"] },
    );
    expect(JSON.parse(output)).toEqual({ kept: 1, writable: 0, left: 0 });
  });

  describe.runIf(hasCompilers)("where executable memory is refused", () => {
    // As SELinux does without execmem. V8 makes its pages writable too, and the loader of libraries does not call this.
    const REFUSAL = `
      #include <errno.h>
      #include <sys/mman.h>
      #include <sys/syscall.h>
      #include <unistd.h>
      int mprotect(void *at, size_t bytes, int rights) {
        return rights == (PROT_READ | PROT_EXEC) ? (errno = EACCES, -1) : syscall(SYS_mprotect, at, bytes, rights);
      }`;

    async function opened(env) {
      const LD_PRELOAD = join(scratchFolder(), "refusal.so");
      execFileSync("cc", ["-shared", "-fPIC", "-x", "c", "-", "-o", LD_PRELOAD], { input: REFUSAL });
      const script = `
        const executor = await createExecutor({ backend: cpu() });
        console.log(JSON.stringify({ ...executor.backend, total: (await executor.evaluate(ops.sum(tensor([1, 2])))).item() }));`;
      return JSON.parse(await inProcess(script, { env: { ...env, LD_PRELOAD } }));
    }

    test("goes through C, and says why", async () => {
      const notes = [expect.stringMatching(/goes through C, because .*mprotect failed with EACCES/)];
      expect(await opened()).toMatchObject({ description: expect.stringMatching(/^C for/), notes, total: 3 });
    });

    test("opens wasm if there is no compiler either, and gives both reasons", async () => {
      const notes = [expect.stringMatching(/mprotect failed with EACCES.*no C compiler/)];
      expect(await opened({ PATH: "", CC: "" })).toMatchObject({ name: "cpu:wasm", notes, total: 3 });
    });
  });

  test.runIf(process.arch === "x64")("falls back if the probe gives a wrong value", async () => {
    vi.stubEnv("PATH", "");
    vi.stubEnv("CC", undefined);
    // Each fused multiply-add becomes a multiply-subtract.
    const opcodes = Object.keys(FORMS).flatMap((name) =>
      name.startsWith("vfmadd") ? [formOf(name).opcode] : [],
    );
    const shift = (by) => opcodes.forEach((opcode) => void opcode.splice(0, 1, opcode[0] + by));
    shift(2);
    onTestFinished(() => shift(-2));
    const executor = await open();
    expect(executor.backend).toMatchObject({
      name: "cpu:wasm",
      notes: [expect.stringMatching(/a probe kernel gave 2\.0\d+ for 5\.96/)],
    });
    await expect(open({ engine: "native" })).rejects.toMatchObject({ code: "BACKEND_UNAVAILABLE" });
  });

  test("leaves machine code alone on macOS, unless an instruction set is named", async () => {
    vi.stubEnv("PATH", "");
    vi.stubEnv("CC", undefined);
    pretend("platform", "darwin");
    expect((await open()).backend.notes).toEqual([
      expect.stringMatching(/untested on darwin .*Set instructionSet/),
    ]);
  });

  test("refuses another processor's instruction set", async () => {
    const instructionSet = process.arch === "x64" ? "neon" : "avx2";
    await expect(open({ engine: "native", instructionSet })).rejects.toThrow(
      `it has no ${instructionSet} for ${process.arch}`,
    );
  });
});

test("an instruction set and a compiler cannot both be named", () => {
  expect(() => cpu({ instructionSet: "avx2", compiler: "cc" })).toThrow(/Leave one out/);
  expect(() => cpu({ instructionSet: "sse2" })).toThrow(/instructionSet/);
});

test("registers that the operating system does not save are not used", () => {
  const saving = (enabled) =>
    ["avx2", "avx512"].map((name) => obstacleTo(name, { basic: -1, extended: -1, enabled }));
  expect(saving(0xe7)).toEqual([undefined, undefined]);
  expect(saving(0x07)).toEqual([undefined, "the operating system has not enabled avx512"]);
  expect(saving(0x03)[0]).toBe("the operating system has not enabled avx2");
});

test.each([
  ["Zen 2", 0x830f10, 0, false, false],
  ["Zen 3", 0xa00f11, 0, true, false],
  ["Zen 4", 0xa10f11, 1, true, true],
  ["Zen 5", 0xb00f21, 1, true, false],
  ["Sapphire Rapids", 0x806f8, 1, false, false],
])("%s is known by its signature", (_, signature, avx512, dividesQuickly, prefetchesFar) => {
  expect(traitsOf({ signature, extended: avx512 << 16 })).toEqual({ dividesQuickly, prefetchesFar });
});
