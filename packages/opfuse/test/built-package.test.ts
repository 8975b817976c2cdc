// These use dist/, which `npm test` builds first.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: here("."),
    encoding: "utf8",
    timeout: 100_000,
  });
  return { status, output: stdout + stderr };
}

test("the declarations compile for an ES2022 consumer, and results need no cast", () => {
  expect(node(here("../../../node_modules/typescript/bin/tsc"), "-p", "consumer")).toEqual({
    status: 0,
    output: "",
  });
});

test.each(["cpu", "cpu:wasm"])("an idle %s executor lets the process end", (backend) => {
  const script = `
    import { arange, createExecutor, sum } from "opfuse";
    const executor = await createExecutor({ backend: "${backend}", cpu: { threads: 2 } });
    console.log(String((await executor.evaluate(sum(arange(2_000_000)))).item()));`;
  expect(node("--input-type=module", "-e", script)).toEqual({ status: 0, output: "1999999000000\n" });
});
