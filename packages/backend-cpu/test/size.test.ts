// size.slow.ts has the cases that fill gigabytes or take minutes.
import { totalmem } from "node:os";
import { tensor } from "@opfuse/core";
import { flip, gather, slice } from "@opfuse/ops";
import { expect, test } from "vitest";
import { inProcess, nodeUnder, open } from "./support.js";

// Pages that are never touched take no memory, but Linux grants no more at once than it has.
test.runIf(totalmem() > 6 * 2 ** 30)("cpu:native reads a borrowed tensor at offsets past 4 GiB", async () => {
  const size = 2 ** 30 + 2 ** 27 + 1;
  const data = new Float32Array(size);
  [data[0], data[2 ** 30], data[size - 1]] = [1, 2, 3];
  const x = tensor(data, { copy: false });
  const results = await (await open({ engine: "native" })).evaluate([
    slice(x, 0, { step: 2 ** 29 }),
    slice(flip(x, 0), 0, { stop: 2 }),
    gather(x, 0, tensor([size - 1, 2 ** 30, 0], { dtype: "int32" })),
  ]);
  expect(results.map((result) => result.toArray())).toEqual([
    [1, 0, 2],
    [3, 0],
    [3, 2, 1],
  ]);
});

test.runIf(process.platform === "linux")(
  "under a memory cap, what does not fit is refused and the executor goes on",
  async () => {
    const script = `
    const executor = await createExecutor({ backend: cpu({ engine: "native" }) });
    const codeOf = (job) => (async () => job())().catch((error) => error.code);
    const huge = ops.full([2 ** 31 - 1], 1);
    console.log(
      await codeOf(() => ops.full([70000, 1, 65536], 1)),
      await codeOf(() => executor.evaluate(huge)),
      await codeOf(() => executor.evaluate(huge, { resident: true })),
      (await executor.evaluate(ops.sum(ops.full([9], 1)))).item());`;
    expect(await inProcess(script, { node: nodeUnder("-v 6000000") })).toBe(
      "LIMIT OUT_OF_MEMORY OUT_OF_MEMORY 9",
    );
  },
);
