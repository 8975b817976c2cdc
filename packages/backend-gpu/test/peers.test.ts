import { expect, test, vi } from "vitest";
import { gpu } from "../src/index.js";

vi.mock("webgpu", () => Promise.reject(new Error("not installed")));
vi.mock("gpu.js", () => Promise.reject(new Error("not installed")));

test.each([
  [undefined, "npm install webgpu@0.6"],
  ["gpujs", "npm install gpu.js@2.24.1"],
])("without its peer, engine %s gives the command that installs it", async (engine, command) => {
  await expect(gpu({ engine }).open()).rejects.toMatchObject({
    code: "BACKEND_UNAVAILABLE",
    message: expect.stringContaining(command),
  });
});
