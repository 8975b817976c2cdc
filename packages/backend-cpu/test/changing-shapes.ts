import { expect } from "vitest";
import { inProcess } from "./support.js";

/** Neither the pool nor JavaScript's heap grows over so many evaluations, each of a new shape. */
export async function expectBounded(engine, rounds) {
  const script = `
    const executor = await createExecutor({ backend: cpu({ engine: "${engine}" }) });
    const data = new Float32Array(2 ** 17).fill(1);
    const heaps = [];
    for (let round = 1; round <= ${rounds}; round++) {
      const [rows, columns] = [1 + (round % 97), 1 + (round % 1031)];
      const x = tensor(data.subarray(0, rows * columns), { shape: [rows, columns], copy: false });
      const share = await executor.evaluate(ops.div(x, ops.sum(x, 1, { keepDims: true })), { resident: true });
      share.dispose();
      if (round % ${rounds / 5} === 0) gc(), heaps.push(process.memoryUsage().heapUsed);
    }
    console.log(JSON.stringify({ ...executor.memory(), growth: heaps.at(-1) - heaps[0] }));`;
  const use = JSON.parse(
    await inProcess(script, { node: [process.execPath, "--expose-gc"], timeout: 600_000 }),
  );
  expect(use.liveBytes).toBe(0);
  expect(use.pooledBytes).toBeLessThan(2 ** 25);
  expect(use.growth).toBeLessThan(2 ** 22);
}
