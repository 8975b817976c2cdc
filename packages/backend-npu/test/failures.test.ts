// Each test also ends with the check that nothing is left alive, and that nothing was freed too early.
import { type Tensor, tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { add, cummax, exp, flip, mul, neg, sum, transpose } from "@opfuse/ops";
import { expect, test } from "vitest";
import { npu } from "../src/index.js";
import { configure, inject, install, open, report, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();

const x = tensor([
  [1, 2],
  [3, 4],
]);
/** It needs every kind of descriptor, a workspace, a temporary and a number on the card. */
const graph = sum(add(cummax(flip(transpose(x, 0, 1), 1), 0).values, 1), 1);
const STATUS = 507015;

const failureOf = (name: string, code = "DEVICE") => ({
  name: "OpfuseError",
  code,
  message: expect.stringContaining(`CANN says: injected failure of ${name}`),
});

test.each(["aclrtGetDeviceCount", "aclrtSetDevice", "aclrtCreateContext", "aclrtCreateStream", "aclInit"])(
  "a failure of %s leaves the backend unavailable",
  async (name) => {
    install(WITHOUT_COMPILER);
    inject(name, STATUS);
    await expect(open()).rejects.toMatchObject(failureOf(name, "BACKEND_UNAVAILABLE"));
  },
);

test.each([
  [507017, /AI CPU timeout.*smaller parts/],
  [507034, /vector core timeout.*smaller parts/],
  [507018, /ASCEND_LOG_PRINT_TO_STDOUT=1.*ASCEND_SLOG_PRINT_TO_STDOUT=1/],
])("status %i has its meaning and a remedy", async (status, message) => {
  install(WITHOUT_COMPILER);
  const executor = await open();
  inject("task", status);
  await expect(executor.evaluate(graph)).rejects.toThrow(message);
});

test("a card whose operators cannot run does not open, and says what to install", async () => {
  inject("aclnnExpGetWorkspaceSize", 561112);
  await expect(open()).rejects.toMatchObject({
    code: "BACKEND_UNAVAILABLE",
    message: expect.stringMatching(/Install CANN's operator package/),
  });
});

test("a failure at any call of an evaluation is a coded error, after which the executor works", async () => {
  install(WITHOUT_COMPILER);
  const executor = await open();
  await executor.evaluate(graph);
  const before = report();
  await executor.evaluate(graph);
  const counts = Object.entries(report().calls)
    .map(([name, count]) => [name, count - before.calls[name]] as const)
    .filter(([, count]) => count > 0);
  expect(counts.map(([name]) => name)).toEqual(
    expect.arrayContaining([
      "aclCreateIntArray",
      "aclDestroyScalar",
      "aclnnFlip",
      "aclrtMemcpy",
      "aclrtStreamQuery",
    ]),
  );

  for (const [name, count] of [...counts, ["task", 4] as const]) {
    for (let skip = 0; skip < count; skip++) {
      inject(name, STATUS, { skip });
      await expect(executor.evaluate(graph), `${name} ${skip}`).rejects.toMatchObject(failureOf(name));
      expect(report().live, `${name} ${skip}`).toEqual(before.live);
      expect((await executor.evaluate(graph)).toArray()).toEqual([6, 8]);
    }
  }
});

test("a failure at any allocation of a first evaluation is a coded error, after which the executor works", async () => {
  install(WITHOUT_COMPILER);
  const first = await open();
  const before = report().calls.aclrtMalloc;
  await first.evaluate(graph);
  for (let skip = report().calls.aclrtMalloc - before - 1; skip >= 0; skip--) {
    const executor = await open();
    inject("aclrtMalloc", STATUS, { skip });
    await expect(executor.evaluate(graph)).rejects.toMatchObject(failureOf("aclrtMalloc"));
    expect((await executor.evaluate(graph)).toArray()).toEqual([6, 8]);
  }
  expect(report().calls.aclDestroyAclOpExecutor).toBeGreaterThan(0);
});

test("a failure in building or launching a kernel is a coded error, after which the kernel works", async () => {
  const executor = await open();
  const fused = neg(mul(x, x));
  for (const name of [
    "aclrtcCreateProg",
    "aclrtcCompileProg",
    "aclrtcGetBinDataSize",
    "aclrtcGetBinData",
    "aclrtcDestroyProg",
    "aclrtBinaryLoadFromData",
    "aclrtBinaryGetFunction",
    "aclrtLaunchKernelWithHostArgs",
    "task",
  ]) {
    inject(name, STATUS);
    await expect(executor.evaluate(fused)).rejects.toMatchObject(failureOf(name));
  }
  expect((await executor.evaluate(fused)).toArray()).toEqual([
    [-1, -4],
    [-9, -16],
  ]);

  const failing = await createExecutor({ backend: npu() });
  await failing.evaluate(fused);
  inject("aclrtBinaryUnLoad", STATUS);
  await expect(failing.dispose()).rejects.toMatchObject(failureOf("aclrtBinaryUnLoad"));
});

test.each(["aclrtFree", "aclrtDestroyStream", "aclrtDestroyContext", "aclrtResetDevice"])(
  "a failure of %s is reported by dispose, which still frees the rest",
  async (name) => {
    install(WITHOUT_COMPILER);
    const executor = await createExecutor({ backend: npu() });
    await executor.evaluate(graph);
    inject(name, STATUS);
    await expect(executor.dispose()).rejects.toMatchObject(failureOf(name));
  },
);

test("nothing is freed while waits keep failing", async () => {
  install(WITHOUT_COMPILER);
  const executor = await open();
  inject("aclrtStreamQuery", STATUS);
  inject("aclrtSynchronizeStream", 507046, { times: 2 });
  await expect(executor.evaluate(graph)).rejects.toMatchObject({ code: "DEVICE" });
  expect(report().live).toHaveProperty("tensor");
  await executor.synchronize();
  expect(report().live).not.toHaveProperty("tensor");
});

test("a full card gives back what the stream holds, and only then is OUT_OF_MEMORY", async () => {
  install(WITHOUT_COMPILER);
  const executor = await open();
  const ones = tensor(new Float32Array(4096).fill(1));
  let chain: Tensor = ones;
  for (let step = 0; step < 20; step++) chain = add(flip(chain, 0), ones);
  configure({ memoryBytes: 20_000 });
  await expect(executor.evaluate(exp(ones))).rejects.toMatchObject({ code: "OUT_OF_MEMORY" });
  configure({ memoryBytes: 6 * 16_384 });
  expect((await executor.evaluate(chain)).data).toEqual(new Float32Array(4096).fill(21));
});
