import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { mutationsOf } from "../../../test/support/mutations.js";
import { expectRejects } from "../../core/test/support.ts";
import { mock } from "../../executor/test/mock-backend.ts";
import { mergeConfig } from "../src/config.ts";
import { createExecutor, cummax, evaluate, exp, mul, reference, tensor } from "../src/index.ts";

const x = tensor([1, 3, 2]);
const home = process.cwd();
let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "opfuse-config-"));
  process.chdir(folder);
  vi.stubEnv("OPFUSE_BACKEND", undefined);
  vi.stubEnv("OPFUSE_CACHE_DIR", join(folder, "cache"));
});

afterEach(() => {
  process.chdir(home);
  rmSync(folder, { recursive: true });
  vi.unstubAllEnvs();
});

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

async function withExecutor(config, use) {
  const executor = await createExecutor(config);
  try {
    return await use(executor);
  } finally {
    await executor.dispose();
  }
}

const nameOpened = (config) => withExecutor(config, ({ backend }) => backend.name);

describe("sources", () => {
  test("the default is the CPU", async () => {
    expect(await nameOpened()).toMatch(/^cpu:(native|wasm)$/);
  });

  test("the argument wins over the variable, which wins over the file", async () => {
    write("opfuse.config.json", { backend: "reference" });
    expect(await nameOpened()).toBe("reference");
    vi.stubEnv("OPFUSE_BACKEND", " cpu:wasm , reference");
    expect(await nameOpened({ backend: undefined })).toBe("cpu:wasm");
    expect(await nameOpened({ backend: mock() })).toBe("mock");
    vi.stubEnv("OPFUSE_BACKEND", "");
    expect(await nameOpened()).toBe("reference");
  });

  test("they merge key by key, inside a section too", async () => {
    write("opfuse.config.json", { backend: "reference", fuse: false });
    expect(
      await withExecutor({ backend: mock() }, (executor) => executor.explain(exp(exp(x))).kernels.length),
    ).toBe(2);
    const configs = [
      { cpu: { threads: 4, engine: "wasm" }, fuse: false },
      { cpu: { threads: 2, engine: undefined } },
    ];
    expect(mergeConfig(configs.map((config) => ({ origin: "test", config })))).toEqual({
      cpu: { threads: 2, engine: "wasm" },
      fuse: false,
    });
  });

  test("a file saved on Windows is read", async () => {
    write("opfuse.config.json", '\ufeff{\r\n  "backend": "reference"\r\n}\r\n');
    expect(await nameOpened()).toBe("reference");
  });

  test("the default executor is opened once, on the first use that succeeds", async () => {
    vi.stubEnv("OPFUSE_BACKEND", "tpu");
    await expectRejects(evaluate(x), "CONFIG", "OPFUSE_BACKEND", '"tpu"');
    vi.stubEnv("OPFUSE_BACKEND", "reference");
    expect((await evaluate({ y: mul(x, 2) })).y.toArray()).toEqual([2, 6, 4]);
    vi.stubEnv("OPFUSE_BACKEND", "tpu");
    expect((await evaluate(mul(x, 3))).toArray()).toEqual([3, 9, 6]);
  });
});

describe("mistakes", () => {
  test.each([
    [{ backends: "cpu" }, "Valid keys: backend, fallback, fuse, cpu"],
    [{ backend: "cuda" }, "cpu, cpu:native, cpu:wasm"],
    [{ backend: ["cpu", "CPU"] }, '"CPU"'],
    [{ backend: [] }, "at least one"],
    [{ backend: null }, "unknown backend null"],
    [{ backend: { package: "a", option: {} } }, "package, options"],
    [{ fuse: "false" }, "true or false"],
    [{ fallback: "cpu" }, "true, false"],
    [{ cpu: 4 }, "an object"],
    [{ backend: "reference", cpu: { thread: 4 } }, "threads"],
    [{ cpu: { threads: 0 } }, "from 1 to"],
    [["cpu"], "must be an object"],
  ])("%j is refused, in the argument and in the file", async (config, fragment) => {
    await expectRejects(createExecutor(config), "CONFIG", fragment);
    write("opfuse.config.json", config);
    await expectRejects(createExecutor(), "CONFIG", fragment);
  });

  test.each(["", '{ "backend": "cpu", }', '{ "backend": "tpu" }', '{ "cpu": { "threads": "4" } }'])(
    "the file %j is named, even when it is overridden",
    async (text) => {
      write("opfuse.config.json", text);
      await expectRejects(
        createExecutor({ backend: reference(), cpu: { threads: 1 } }),
        "CONFIG",
        "opfuse.config.json",
      );
    },
  );

  test.each(["backend", "fuse", "cpu"])("a %s that nests without end is refused", async (key) => {
    write("opfuse.config.json", `{ "${key}": ${"[".repeat(100_000)}${"]".repeat(100_000)} }`);
    await expectRejects(createExecutor(), "CONFIG", "opfuse.config.json");
  });

  test("the limit on the file's size is met, and not passed", async () => {
    write("opfuse.config.json", '{ "backend": "reference" }'.padEnd(2 ** 20));
    expect(await nameOpened()).toBe("reference");
    write("opfuse.config.json", "{}".padEnd(2 ** 20 + 1));
    await expectRejects(createExecutor(), "CONFIG", "opfuse.config.json", "limit of 1048576");
  });
});

describe("an outside backend", () => {
  function install(name, source) {
    write(`node_modules/${name}/package.json`, { name, type: "module", exports: { import: "./index.js" } });
    write(`node_modules/${name}/index.js`, source);
  }

  test("is resolved from the config file's folder, and gets its options", async () => {
    install(
      "acme",
      "export default ({ label }) => ({ name: label, open: async () => ({ contract: 1, info: { name: label, notes: [] }, limits: {}, dispose() {} }) });",
    );
    write("opfuse.config.json", {
      backend: [{ package: "not-installed" }, { package: "acme", options: { label: "acme:7" } }],
    });
    const backend = await withExecutor(undefined, (executor) => executor.backend);
    expect([backend.name, backend.notes]).toEqual([
      "acme:7",
      [expect.stringContaining("not-installed did not open")],
    ]);
  });

  test("must export a factory", async () => {
    install("plain", "export const answer = 42;");
    await expectRejects(
      createExecutor({ backend: [{ package: "plain" }, "reference"] }),
      "CONFIG",
      "default export",
    );
  });

  test("if none opens, each reason is given", async () => {
    install(
      "faulty",
      'export default () => ({ open: () => Promise.reject(new Error("no card in slot 0")) });',
    );
    await expectRejects(
      createExecutor({ backend: [{ package: "faulty" }, { package: "absent" }] }),
      "BACKEND_UNAVAILABLE",
      "no card in slot 0",
      "absent did not open",
    );
  });
});

test("fallback: true runs what the backend lacks on the CPU, with the CPU's options", async () => {
  const backend = mock({ supports: ({ op }) => op.kind === "map" });
  const { values } = cummax(mul(x, 2), 0);
  await withExecutor({ backend, fallback: true, cpu: { engine: "wasm" } }, async (executor) => {
    expect(executor.explain(values).kernels.map((kernel) => kernel.backend)).toEqual(["mock", "cpu:wasm"]);
    expect((await executor.evaluate(values)).toArray()).toEqual([2, 6, 6]);
  });
});

test("a mutated config file opens an executor or gives a coded error", async () => {
  const valid =
    '{ "backend": ["reference"], "fallback": false, "fuse": true, "cpu": { "threads": 4 }, "npu": { "device": 0 } }';
  const words = [
    "[",
    "]",
    "{",
    "}",
    '"',
    ",",
    "null",
    "-1",
    "1e999",
    '"__proto__"',
    "\\u0000",
    "[".repeat(50_000),
  ];
  const outcomes = new Set();
  const property = fc.asyncProperty(mutationsOf(valid, words), async (text) => {
    write("opfuse.config.json", text);
    outcomes.add(await nameOpened().catch((error) => `${error.name} ${error.code}`));
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect([...outcomes].sort()).toEqual(["OpfuseError CONFIG", "reference"]);
});
