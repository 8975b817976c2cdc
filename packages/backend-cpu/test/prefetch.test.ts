// Any x86 processor plays a Zen 4 here.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { cumsum, mul, sum } from "@opfuse/ops";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { cpu } from "../src/index.js";
import { traitsOf } from "../src/jit/x86/features.js";
import { setsHere } from "./jit/support.js";

vi.mock("../src/jit/x86/features.js", { spy: true });
// So that only the prefetches of inputs are left.
vi.mock("../src/schedule/prefetch.js", async (original) => ({ ...(await original()), prefetchEnds() {} }));

const isX86 = (await setsHere()).includes("avx2");
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

const table = (shape) =>
  tensor(
    Float64Array.from({ length: shape[0] * shape[1] }, (_, index) => (index * 7) % 11),
    { shape },
  );

test.runIf(isX86).each([
  ["a scan down a table", false, cumsum(table([64, 512]), 0), ["0"]],
  ["a scan down a table", true, cumsum(table([64, 512]), 0), ["1"]],
  ["a transposed sum", false, sum(table([8192, 5]), 1), ["0", "1"]],
  ["a transposed sum", true, sum(table([8192, 5]), 1), ["1"]],
  ["a map, whose input may be contiguous,", false, mul(table([8, 4096]), 2), ["0"]],
  ["a map, whose input may be contiguous,", true, mul(table([8, 4096]), 2), ["0", "1"]],
])("%s has its hints where prefetchesFar is %s", async (_, prefetchesFar, result, hints) => {
  traitsOf.mockReturnValue({ prefetchesFar });
  const executor = await createExecutor({ backend: cpu({ threads: 2 }) });
  onTestFinished(() => executor.dispose());
  const [{ source }] = executor.explain(result).kernels;
  const found = [...source.matchAll(/prefetcht(\d)/g)].map(([, hint]) => hint);
  expect([...new Set(found)].sort()).toEqual(hints);
  expect((await executor.evaluate(result)).data).toEqual((await expected.evaluate(result)).data);
});
