import { createExecutor } from "@opfuse/executor";
import { test } from "vitest";
import { expectNoUserText } from "../../../test/support/user-text.js";
import { gpu } from "../src/index.js";
import { skipsDriver } from "./drivers.js";

const skips = await skipsDriver("SwiftShader", "the GPU backend's tests of generated text");

test.skipIf(skips).each([
  ["webgpu", /@compute/, true],
  ["gpujs", /function/, false],
])("gpu:%s never prints a user's names or option values", async (engine, isCode, scans) => {
  await using executor = await createExecutor({ backend: gpu({ engine }) });
  expectNoUserText(executor, isCode, { scans });
});
