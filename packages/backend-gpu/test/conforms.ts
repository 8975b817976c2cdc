// What gpu:webgpu must do on every driver.
import { runConformance } from "@opfuse/conformance";
import { checkAgainstReference } from "@opfuse/conformance/internal";
import { createExecutor, type Executor } from "@opfuse/executor";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { worstErrors } from "../scripts/error-sweep.mjs";
import { gpu } from "../src/index.js";
import { deviceWith, skipsDriver } from "./drivers.js";
import { testRoutines } from "./routines.js";

export async function describeDriver(name, { filter, ...graphs }) {
  describe.skipIf(await skipsDriver(name, "gpu:webgpu's conformance"))(`gpu:webgpu on ${name}`, () => {
    let device: GPUDevice;
    let executor: Executor;
    beforeAll(async () => {
      // So one driver joins lanes by shuffles, and the other in workgroup memory.
      device = await deviceWith({ requiredFeatures: name === "lavapipe" ? ["subgroups"] : [] });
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

    test("conforms, and refuses nothing but float64", { timeout: 1_800_000 }, async () => {
      const { passed, failed, skipped } = await runConformance(executor, { filter });
      expect(failed).toEqual([]);
      expect(skipped.filter(({ reason }) => !reason.includes("float64"))).toEqual([]);
      expect(passed).toBeGreaterThan(skipped.length);
    });

    testRoutines(() => executor, ["float32"]);

    test("agrees with the reference on random graphs", { timeout: 1_800_000 }, async () => {
      expect((await checkAgainstReference(executor, graphs)).size).toBeGreaterThan(0);
    });

    test("keeps the float32 functions within their bounds, from end to end of their ranges", async () => {
      for (const { name, at, error, bound } of await worstErrors(executor, 50_000))
        expect(error, `${name} at ${at}`).toBeLessThanOrEqual(bound);
    });
  });
}
