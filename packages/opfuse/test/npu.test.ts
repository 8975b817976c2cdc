import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createExecutor } from "../src/index.js";

beforeEach(() => void vi.stubEnv("ASCEND_HOME_PATH", "/no/such/cann"));
afterEach(() => void vi.unstubAllEnvs());

test("without CANN, npu is unavailable and a list moves on", async () => {
  await expect(createExecutor({ backend: "npu" })).rejects.toMatchObject({
    code: "BACKEND_UNAVAILABLE",
    message: expect.stringMatching(/\/no\/such\/cann\/lib64.*Install/),
  });
  const executor = await createExecutor({ backend: ["npu", "reference"], npu: { device: 1, tile: 256 } });
  expect(executor.backend).toMatchObject({
    name: "reference",
    notes: [expect.stringMatching(/^npu did not open/)],
  });
  await executor.dispose();
});

test("the npu section is checked even when another backend is chosen", async () => {
  await expect(createExecutor({ backend: "reference", npu: { tile: 0 } })).rejects.toMatchObject({
    code: "CONFIG",
  });
});
