import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { flip, gather, mul } from "@opfuse/ops";
import { expect, test } from "vitest";
import { npu } from "../src/index.js";
import { open as openInBrowser } from "../src/open.browser.js";
import { configure, install, open, SOCS, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();

const unavailable = (message: RegExp) => ({
  code: "BACKEND_UNAVAILABLE",
  message: expect.stringMatching(message),
});
const doubledBackwards = mul(flip(tensor([1, 2, 3]), 0), 2);

test("without CANN, says what was looked for and what to install", async () => {
  const root = install({});
  rmSync(join(root, "lib64"), { recursive: true });
  const error = await npu()
    .open()
    .catch((thrown) => thrown);
  expect(error).toMatchObject(
    unavailable(/libacl_rt\.so or libascendcl\.so.*Install .*CANN toolkit.*set_env\.sh/),
  );
  expect(error.message).toContain(join(root, "lib64"));
});

test("names a library that is absent, lacks a function or does not load", async () => {
  const root = install({
    "libacl_rt.so": "libacl_rt.so",
    "libnnopbase.so": "libnnopbase.so",
    "libopapi_math.so": "libnnopbase.so",
  });
  writeFileSync(join(root, "lib64", "libopapi.so"), "no library");
  await expect(open()).rejects.toMatchObject(
    unavailable(
      /aclnnCast .*libopapi_math\.so lacks it, libopapi\.so does not load .*libaclnn_math\.so is absent/,
    ),
  );
});

test("finds the libraries under their older names", async () => {
  install({
    "libascendcl.so": "libacl_rt.so",
    "libnnopbase.so": "libnnopbase.so",
    "libopapi.so": "libopapi_math.so",
  });
  expect((await (await open()).evaluate(mul(tensor([1, 2]), 3))).toArray()).toEqual([3, 6]);
});

test("an operator whose library is missing is UNSUPPORTED, and the rest works", async () => {
  const { "libopapi_nn.so": _indexing, ...others } = WITHOUT_COMPILER;
  install(others);
  const executor = await open();
  await expect(
    executor.evaluate(gather(tensor([4]), 0, tensor([0], { dtype: "int32" }))),
  ).rejects.toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringContaining("gather"),
  });
  expect((await executor.evaluate(doubledBackwards)).toArray()).toEqual([6, 4, 2]);
});

test("executors on two cards share the thread without sharing a context", async () => {
  install(WITHOUT_COMPILER);
  const executors = [await open({}, { device: 0 }), await open({}, { device: 1 })];
  const results = await Promise.all(executors.map((executor) => executor.evaluate(doubledBackwards)));
  expect(results.map((result) => result.toArray())).toEqual([
    [6, 4, 2],
    [6, 4, 2],
  ]);
  await executors[1].dispose();
  expect((await executors[0].evaluate(doubledBackwards)).toArray()).toEqual([6, 4, 2]);
});

test("refuses a card that is not there, or not known", async () => {
  await expect(open({}, { device: 2 })).rejects.toMatchObject(unavailable(/device 2 .* sees 2/));
  configure({ soc: "Ascend310B1" });
  await expect(open()).rejects.toMatchObject(unavailable(/"Ascend310B1".*Atlas A2/));
});

test.each([
  { soc: SOCS.A2, saturates: true, noted: true },
  { soc: SOCS["310P"], saturates: false, noted: true },
  { soc: SOCS.A2, saturates: false, noted: false },
])("reports saturation mode: %o", async ({ noted, ...card }) => {
  install(WITHOUT_COMPILER);
  configure(card);
  const executor = await open();
  const overflow = mul(tensor([3e38]), 2);
  expect(String(executor.explain(overflow)).includes("saturation mode")).toBe(noted);
  expect(Number.isFinite((await executor.evaluate(overflow)).item())).toBe(noted);
});

test.each([{ tile: 0 }, { tile: "64" }, { device: -1 }, { card: 0 }])("refuses the options %o", (options) => {
  expect(() => npu(options)).toThrow(expect.objectContaining({ code: "CONFIG" }));
});

test("an executor left open lets the process end, and the card is shut down in order", () => {
  const script = `
    import { npu } from "@opfuse/backend-npu";
    import { tensor } from "@opfuse/core";
    import { createExecutor } from "@opfuse/executor";
    import { exp, neg } from "@opfuse/ops";
    import koffi from "koffi";
    const executor = await createExecutor({ backend: npu() });
    await executor.evaluate(neg(exp(tensor([1, 2]))));
    const report = koffi.load(process.env.ASCEND_HOME_PATH + "/lib64/libacl_rt.so").func("const char *standinReport()");
    process.on("exit", () => console.log(report()));`;
  const options = { cwd: new URL("..", import.meta.url), encoding: "utf8", timeout: 100_000 } as const;
  const { live, violations, calls } = JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", script], options),
  );
  // The executor's pooled memory goes with the reset of the device.
  expect([Object.keys(live), violations, calls.aclFinalize]).toEqual([["memory"], [], 1]);
});

test("in a browser it is unavailable", async () => {
  await expect(openInBrowser({})).rejects.toMatchObject(unavailable(/browser/));
});
