// Drawn streams on the backends that compile, moved between backends at each save.
import { afterAll, describe, test } from "vitest";
import { gpu } from "../../backend-gpu/src/index.js";
import { deviceWith, skipsDriver } from "../../backend-gpu/test/drivers.js";
import { checkPartitions, checkStream, drawCase } from "../../executor/test/drawn-streams.js";
import { createExecutor } from "../src/index.js";

const open = (backend) => createExecutor({ backend, fallback: false });
const [oracle, wasm, native] = await Promise.all(["reference", "cpu:wasm", "cpu:native"].map(open));
afterAll(() => Promise.all([oracle, wasm, native].map((executor) => executor.dispose())));

const seeds = (from, count) => Array.from({ length: count }, (_, at) => from + at);

test.each(seeds(2000, 16))("cpu:wasm, seed %i", (seed) =>
  checkStream(drawCase(seed, { mostRows: 300 }), [wasm], oracle),
);
test.each(seeds(3000, 4))("cpu:wasm in partitions, seed %i", (seed) => checkPartitions(drawCase(seed), wasm));
test.each(seeds(4000, 10))("cpu:native and the reference, seed %i", (seed) =>
  checkStream(drawCase(seed, { mostRows: 300 }), [native, oracle], oracle),
);

describe.skipIf(await skipsDriver("SwiftShader", "streams"))(
  "WebGPU, which has no float64, and the reference",
  () => {
    test.each(seeds(5000, 3))("seed %i", async (seed) => {
      const device = await deviceWith();
      const executor = await open(gpu({ device }));
      await checkStream(drawCase(seed, { dtypes: ["float32"], mostRows: 12 }), [executor, oracle], oracle);
      await executor.dispose();
      device.destroy();
    });
  },
);
