// The other tests prove something only if the stand-in objects to what a card would. So each rule is broken here,
// through a separate binding.
import { execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { api, type Card, handleFrom, openCard } from "./raw-cann.js";
import { configure, expectBroken, inject, report, SOCS, takeViolations, useStandin } from "./standin.js";

useStandin();

let card: Card;
beforeEach(() => {
  card = openCard();
  onTestFinished(card.close);
});

const [F32, F16, S8, S32, BOOL, BF16, U16, F64] = [0, 1, 2, 3, 12, 27, 7, 11];
const floats = (...values: number[]) => card.tensor(Float32Array.from(values), F32);

describe("runtime", () => {
  test("the context and the error message belong to a thread", async () => {
    expect(await promisify(api.aclrtMalloc.async)(new BigUint64Array(1), 64, 0)).toBe(107002);
    expect(api.aclGetRecentErrMsg()).toBeNull();
    expectBroken(/no context/);
  });

  test("a stream belongs to its context", () => {
    const other = handleFrom((cell) => api.aclrtCreateContext(cell, 0));
    expect(api.aclrtSynchronizeStream(card.stream)).toBe(107003);
    expect([api.aclGetRecentErrMsg(), api.aclGetRecentErrMsg()]).toEqual([
      expect.stringMatching(/context/),
      null,
    ]);
    api.aclrtDestroyContext(other);
    expectBroken(/not in the current context/);
  });

  test("work waits for a sync, and new memory is poisoned", () => {
    const out = card.tensor(new Float32Array(1), F32, { written: false });
    card.enqueue("Neg", floats(2).handle, out.handle);
    expect(out.read()).toEqual([Number.NaN]);
    expectBroken(/copied before the stream had passed/);
    card.sync();
    expect(out.read()).toEqual([-2]);
  });

  test.each([
    ["memory", "aclrtFree", "address"],
    ["a descriptor", "aclDestroyTensor", "handle"],
  ])("%s is not to be freed under queued work", (_, free, part) => {
    const x = floats(2);
    card.enqueue("Neg", x.handle, floats(0).handle);
    card.disown(x[part]);
    api[free](x[part]);
    expectBroken(/freed before the stream had passed/);
  });

  test("device addresses and host pointers are not interchangeable", () => {
    const [host, { address }] = [new Float32Array(1), floats(1)];
    expect(address >> 48n).not.toBe(0n);
    expect(api.aclrtMemcpy(host, 4, host, 4, 1)).not.toBe(0);
    expectBroken(/host pointer was given as a device address/);
    expect(api.aclrtMemcpy(address, 4, address, 4, 1)).not.toBe(0);
    expectBroken(/device address was given as a host pointer/);
  });

  test.each<[RegExp, () => unknown]>([
    [/needs a size/, () => api.aclrtMalloc(new BigUint64Array(1), 0, 0)],
    [/known policy/, () => api.aclrtMalloc(new BigUint64Array(1), 64, 3)],
    [/kind of copy/, () => api.aclrtMemcpy(floats(1).address, 4, floats(1).address, 4, 3)],
    [/attribute is not modelled/, () => api.aclrtGetDeviceInfo(0, 601, new BigUint64Array(1))],
    [/needs a source/, () => api.aclrtcCreateProg(new BigUint64Array(1), null, "k", 0, null, null)],
    [/null, destroyed/, () => api.aclrtFree(null)],
    [/out of bounds/, () => api.aclrtMemcpy(floats(1).address, 8, new Float32Array(2), 8, 1)],
    [/larger than its target/, () => api.aclrtMemcpy(floats(1, 2).address, 4, new Float32Array(2), 8, 1)],
    [/no such device/, () => api.aclrtSetDevice(2)],
    [/reset more often/, () => api.aclrtResetDevice(1)],
    [/aclFinalize came before/, () => api.aclFinalize()],
    [/pointer to the handle/, () => api.aclrtcDestroyProg(card.stream)],
  ])("refuses %s", (rule, call) => {
    expect(call()).not.toBe(0);
    expectBroken(rule);
  });

  test("teardown has an order", () => {
    card.enqueue("Neg", floats(2).handle, floats(0).handle);
    card.disown(card.stream);
    api.aclrtDestroyStream(card.stream);
    expectBroken(/destroyed with work queued/);
    card.disown(0);
    api.aclrtResetDevice(0);
    expectBroken(/reset before its contexts/);
  });

  test("a context outlives its streams", () => {
    // Without its context a stream can never be destroyed, so this takes a process of its own.
    const script = `
      const library = require("koffi").load(process.env.ASCEND_HOME_PATH + "/lib64/libacl_rt.so");
      const [context, stream] = [new BigUint64Array(1), new BigUint64Array(1)];
      library.func("int aclInit(void *)")(null);
      library.func("int aclrtCreateContext(void *, int)")(context, 0);
      library.func("int aclrtCreateStream(void *)")(stream);
      library.func("int aclrtDestroyContext(void *)")(context[0]);
      console.log(library.func("const char *standinReport()")());`;
    const options = { cwd: new URL("..", import.meta.url), encoding: "utf8" } as const;
    const { violations } = JSON.parse(execFileSync(process.execPath, ["-e", script], options));
    expect(violations).toEqual(["a context was destroyed before its streams"]);
  });

  test("aclInit works once, and nothing works after aclFinalize", () => {
    expect(api.aclInit(null)).toBe(100002);
    card.close();
    expect([api.aclFinalize(), api.aclrtSetDevice(0), api.aclFinalize()]).toEqual([0, 100001, 100037]);
    expect(takeViolations()).toEqual(["aclInit has not been called", "aclFinalize was called again"]);
  });

  test("counts what is alive, and fails the call that it is told to", () => {
    inject("aclrtSynchronizeStream", 507018, { skip: 1 });
    expect([card.sync(), card.sync(), card.sync()]).toEqual([0, 507018, 0]);
    floats(1);
    expect(report().live).toEqual({ device: 1, context: 1, stream: 1, memory: 1, tensor: 1 });
  });
});

describe("operators", () => {
  const of = (dtype: number, shape = [2], strides?: number[]) =>
    card.tensor(new Float64Array(4), dtype, { shape, strides }).handle;

  test("an executor runs once", () => {
    const { executor } = card.prepare("Neg", of(F32), of(F32));
    expect([
      api.aclnnNeg(null, 0, executor, card.stream),
      api.aclnnNeg(null, 0, executor, card.stream),
    ]).toEqual([0, 161001]);
    expectBroken(/null, destroyed/);
  });

  test("an executor belongs to its operator", () => {
    expect(api.aclnnExp(null, 0, card.prepare("Neg", of(F32), of(F32)).executor, card.stream)).toBe(161002);
    expectBroken(/another operator/);
  });

  test("the second phase needs its workspace, and its descriptors", () => {
    expect(api.aclnnNeg(null, 0, card.prepare("Neg", of(F32, [2], [2]), of(F32)).executor, card.stream)).toBe(
      161001,
    );
    expectBroken(/workspace is missing/);
    const x = of(F32);
    const { executor } = card.prepare("Neg", x, of(F32));
    card.disown(x);
    api.aclDestroyTensor(x);
    expect(api.aclnnNeg(null, 0, executor, card.stream)).toBe(161002);
    expectBroken(/destroyed between the phases/);
  });

  test.each<[RegExp, () => unknown]>([
    [/stride is negative/, () => of(F32, [2], [-1])],
    [/outside its storage/, () => of(F64, [5])],
    [/format is unknown/, () => api.aclCreateTensor([1], 1, F32, null, 0, 29, [1], 1, floats(1).address)],
    [/scalar needs a value/, () => api.aclCreateScalar(null, F32)],
  ])("makes no descriptor if %s", (rule, create) => {
    expect(create()).toBeNull();
    expectBroken(rule);
  });

  test.each<[keyof typeof SOCS, string, () => unknown[], RegExp]>([
    ["A2", "Exp", () => [of(S32), of(F32)], /dtype/],
    ["A2", "Mul", () => [of(U16), of(U16), of(U16)], /dtype/],
    ["A2", "XLogYTensor", () => [of(F64), of(F64), of(F64)], /dtype/],
    ["A3", "Cummax", () => [of(BF16), 0, of(BF16), of(S32)], /dtype/],
    ["310P", "Mul", () => [of(BF16), of(BF16), of(BF16)], /no bfloat16/],
    ["910A", "Exp", () => [of(F32), of(F32)], /lacks the operator/],
    [950, "Cummax", () => [of(F32), 0, of(F32), of(S32)], /lacks the operator/],
    [950, "XLogYTensor", () => [of(F32), of(F32), of(F32)], /lacks the operator/],
    [950, "Cumprod", () => [of(F32), card.scalar(0), F32, of(F32)], /lacks the operator/],
    ["310P", "Add", () => [of(F32), of(F32), card.scalar(1), of(F32)], /lacks the operator/],
    ["910A", "Flip", () => [of(F32), card.integers(0), of(F32)], /lacks the operator/],
    ["A2", "Flip", () => [of(F32), card.integers(0), of(F32, [2], [2])], /result contiguous/],
    ["A2", "Gather", () => [of(F32, [2, 1]), 0, of(S32, [2, 2]), of(F32, [2, 2])], /index is larger/],
    ["A2", "Mul", () => [of(F32), of(F32, [3]), of(F32, [3])], /do not broadcast/],
    ["A2", "Mul", () => [of(F32), of(F32), of(F32, [1, 2])], /broadcast shape/],
    ["A2", "Cummax", () => [of(F32, []), 0, of(F32, []), of(S32, [])], /rank 0/],
    ["A2", "Cummax", () => [of(F32), 0, of(F32), of(S32, [3])], /shapes differ/],
    ["A2", "Neg", () => [of(F32, new Array(9).fill(1)), of(F32)], /eight axes/],
    ["A2", "Amax", () => [of(F32), card.integers(0, -1), true, of(F32, [1])], /given twice/],
    ["A2", "Amax", () => [of(F32), card.integers(0), true, of(F32)], /reduced shape/],
    ["A2", "Amax", () => [of(F32), card.integers(0), false, of(F32, [])], /dropping axes/],
    ["A2", "Add", () => [of(F32), of(F32), card.scalar(2), of(F32)], /alpha other than 1/],
    ["A2", "Cumprod", () => [of(F32), card.scalar(0), F32, of(F32)], /int32 or int64 scalar/],
    ["A2", "Cumsum", () => [of(F32), 0, F32, of(F32, [3])], /shapes differ/],
    ["A2", "Flip", () => [of(F32), card.integers(0), of(F32, [3])], /shapes differ/],
    ["A2", "Equal", () => [of(F32), of(F32), of(BOOL, [])], /shape \[1\]/],
    ["A2", "Cast", () => [of(BOOL, [2], [2]), F32, of(F32)], /bools contiguous/],
  ])("the %s refuses a bad %s (%#)", (product, operator, args, rule) => {
    configure({ soc: SOCS[product] });
    expect(card.prepare(operator, ...args()).status).toBe(161002);
    expectBroken(rule);
  });

  test("a skinny Equal times out", () => {
    const skinny = of(F32, [20_000, 2, 2], [0, 0, 0]);
    card.enqueue("Equal", skinny, skinny, of(BOOL, [1]));
    expect(card.sync()).toBe(507014);
    expectBroken(/timed out/);
  });

  test("Gather wraps a negative index, and faults on one out of range", () => {
    const [x, out] = [floats(5, 6), floats(0)];
    card.enqueue("Gather", x.handle, 0, card.tensor(Int32Array.of(-1), S32).handle, out.handle);
    expect([card.sync(), out.read()]).toEqual([0, [6]]);
    card.enqueue("Gather", x.handle, 0, card.tensor(Int32Array.of(2), S32).handle, out.handle);
    expect(card.sync()).toBe(507035);
    expectBroken(/index out of range/);
  });

  test("has CANN's quirks", () => {
    const column = (...values: number[]) => card.tensor(Float32Array.from(values), F32, { shape: [2, 1] });
    const [unscanned, flushed] = [column(0, 0), floats(1)];
    const [scaled, narrowed, overflowed] = [
      card.tensor(Uint16Array.of(1), F16),
      card.tensor(Int8Array.of(0), S8),
      card.tensor(Int32Array.of(0), S32),
    ];
    card.enqueue("Cummax", column(2, 1).handle, -2, unscanned.handle, of(S32, [2, 1]));
    card.enqueue("Exp", floats(-100).handle, flushed.handle);
    card.enqueue(
      "Muls",
      card.tensor(Uint16Array.of(0x7800), F16).handle,
      card.scalar(2 ** -27),
      scaled.handle,
    );
    card.enqueue("Cast", card.tensor(Int32Array.of(5000), S32).handle, S8, narrowed.handle);
    card.enqueue("Cast", floats(3e9).handle, S32, overflowed.handle);
    card.sync();
    expect([unscanned.read(), flushed.read(), scaled.read()]).toEqual([[2, 1], [0], [0]]);
    expect(narrowed.read()).not.toEqual([-120]);
    expect(overflowed.read()).not.toEqual([2 ** 31 - 1]);
  });
});
