// What gpu:webgpu must do on every driver.
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { tensor } from "@opfuse/core";
import { createExecutor, type Executor } from "@opfuse/executor";
import { exp, log, xlogy } from "@opfuse/ops";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gpu } from "../src/index.js";
import { deviceWith, skipsDriver } from "./drivers.js";

/** Floats whose bits are evenly spread from those of `from` to those of `to`. */
function spread(from, to, length = 50_000) {
  const [first, last] = new Uint32Array(Float32Array.of(from, to).buffer);
  return new Float32Array(
    Uint32Array.from({ length }, (_, n) => first + ((last - first) * n) / (length - 1)).buffer,
  );
}

const ulps = (found, truth) => Math.abs(found - truth) / 2 ** (Math.floor(Math.log2(Math.abs(truth))) - 23);

export async function describeDriver(name, { cases, ...graphs }) {
  describe.skipIf(await skipsDriver(name, "gpu:webgpu's conformance"))(`gpu:webgpu on ${name}`, () => {
    let device: GPUDevice;
    let executor: Executor;
    beforeAll(async () => {
      device = await deviceWith();
      executor = await createExecutor({ backend: gpu({ device }) });
    });
    afterAll(async () => {
      await executor.dispose();
      device.destroy();
    });

    test("says that it runs in software", () => {
      expect(executor.backend).toMatchObject({ name: "gpu:webgpu", software: true });
      expect(executor.backend.description).toMatch(name === "lavapipe" ? "llvmpipe" : name);
    });

    test("conforms, and refuses nothing but float64", { timeout: 600_000 }, async () => {
      const { passed, failed, skipped } = await runConformance(executor, {
        filter: (name) => cases.test(name),
      });
      expect(failed).toEqual([]);
      expect(skipped.filter(({ reason }) => !reason.includes("float64"))).toEqual([]);
      expect(passed).toBeGreaterThan(skipped.length);
    });

    test("agrees with the reference on random graphs", { timeout: 1_800_000 }, async () => {
      expect((await checkAgainstReference(executor, graphs)).size).toBeGreaterThan(0);
    });

    test("keeps exp, log and xlogy within their bounds, from end to end of their ranges", async () => {
      const powers = Float32Array.from([...spread(1e-3, 88.72283), ...spread(-1e-3, -87.3)]);
      const positives = Float32Array.from([
        ...spread(1e-45, 3.4e38),
        ...spread(0.5, 0.9999999),
        ...spread(1.0000001, 2),
      ]);
      const checks = [
        [powers, exp, Math.exp, (x) => 3 + 2 * Math.abs(x)],
        [powers, (x) => exp(x, { precision: "high" }), Math.exp, () => 2],
        [positives, log, Math.log, () => 3],
        [positives, (y) => xlogy(0.75, y), (y) => 0.75 * Math.log(y), () => 6],
      ];
      for (const [inputs, op, truth, bound] of checks) {
        const { data } = await executor.evaluate(op(tensor(inputs)));
        expect(inputs.find((x, n) => !(ulps(data[n], truth(x)) <= bound(x)))).toBeUndefined();
      }
    });
  });
}
