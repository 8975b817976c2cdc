import { expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { isQuick } from "../../conformance/src/internal.ts";
import { open } from "./support.js";

test("cpu:wasm passes the cases that conformance.test.ts leaves, and refuses nothing", async () => {
  const report = await runConformance(await open({ engine: "wasm" }), { filter: (name) => !isQuick(name) });
  expect(String(report)).toMatch(/^cpu:wasm: \d{3,} passed, 0 failed, 0 skipped$/);
});
