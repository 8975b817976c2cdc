// The stand-in refuses what NVIDIA's driver API forbids, and fails when a test asks it to.
import { expect, test } from "vitest";
import { configure, hold, inject, report, reset, useStandin } from "./cuda-standin.js";
import {
  allocate,
  cu,
  expectBroken,
  kernel,
  launch,
  link,
  load,
  make,
  openStream,
  pinned,
} from "./raw-cuda.js";

useStandin();

/** Calls on a thread of the pool. */
const elsewhere = (call, ...args) =>
  new Promise((resolve) => call.async(...args, (_, status) => resolve(status)));

test("queued work is not done until a query says so, and a held stream stays busy", () => {
  const [stream, address, host] = [openStream(), allocate(2), pinned(2)];
  host.fill(0);
  cu.cuMemsetD8Async(address, 7, 1, stream);
  cu.cuMemcpyDtoHAsync(host, address, 2, stream);
  expect(cu.cuStreamQuery(stream)).toBe(600);
  hold(true);
  expect([cu.cuStreamQuery(stream), ...host]).toEqual([600, 0, 0]);
  hold(false);
  expect([cu.cuStreamQuery(stream), ...host]).toEqual([0, 7, 255]);
});

test("a context is current on one thread only", async () => {
  expect(await elsewhere(cu.cuStreamQuery, openStream())).toBe(201);
  expectBroken(/this thread has no context/);
});

test("a handle is good in its own context only", () => {
  const stream = openStream(0);
  const contexts = [0, 1].map((device) => make(cu.cuDevicePrimaryCtxRetain, device));
  cu.cuCtxSetCurrent(contexts[1]);
  expect(cu.cuStreamQuery(stream)).toBe(400);
  expectBroken(/another context/);
  for (const device of [0, 1]) cu.cuDevicePrimaryCtxRelease(device);
  expect(cu.cuStreamQuery(stream)).toBe(709);
  expectBroken(/has been released/);
  cu.cuCtxSetCurrent(contexts[0]);
});

test.each([
  [/not pinned/, 1, ({ stream, address }) => cu.cuMemcpyHtoDAsync(address, new Uint8Array(8), 8, stream)],
  [/not pinned/, 1, ({ stream, address, host }) => cu.cuMemcpyDtoHAsync(host, address, 9, stream)],
  [/outside every/, 1, ({ stream, address, host }) => cu.cuMemcpyHtoDAsync(address + 9n, host, 8, stream)],
  [/outside every/, 1, ({ stream, address }) => cu.cuMemsetD8Async(address, 0, 17, stream)],
  [/no bytes/, 1, () => cu.cuMemAlloc([0], 0)],
  [/null, destroyed/, 1, ({ address }) => cu.cuMemFree(address + 8n)],
  [/null, destroyed/, 400, ({ address }) => cu.cuMemsetD8Async(address, 0, 1, 0)],
  [/empty or too large/, 1, ({ stream }) => launch(stream, load(kernel("")), 0n, { blocks: 0 })],
  [/empty or too large/, 1, ({ stream }) => launch(stream, load(kernel("")), 0n, { blocks: 2 ** 31 })],
  [/empty or too large/, 1, ({ stream }) => launch(stream, load(kernel("")), 0n, { threads: 1025 })],
  [/reqntid/, 1, ({ stream }) => launch(stream, load(kernel("").replace("{", ".reqntid 128 {")), 0n)],
  [/newer than the card/, 218, () => link(kernel("").replace("sm_70", "sm_100")).status],
])("a bad call is refused: %s", (rule, status, call) => {
  expect(call({ stream: openStream(), address: allocate(16), host: pinned(8) })).toBe(status);
  expectBroken(rule);
});

test("pinned memory must not change under a queued copy", () => {
  const [stream, address, host] = [openStream(), allocate(1), pinned(1)];
  cu.cuMemcpyHtoDAsync(address, host, 1, stream);
  host[0]++;
  cu.cuStreamSynchronize(stream);
  expectBroken(/changed while a copy/);
});

test("a module must outlive its queued launches", () => {
  const stream = openStream();
  const module = make(cu.cuModuleLoadData, link(kernel("")).cubin);
  launch(stream, make(cu.cuModuleGetFunction, module, "probe"), 0n);
  cu.cuModuleUnload(module);
  cu.cuStreamSynchronize(stream);
  expectBroken(/freed before the stream had passed it/);
});

test("releasing a context does not hide a leak", () => {
  cu.cuInit(0);
  cu.cuCtxSetCurrent(make(cu.cuDevicePrimaryCtxRetain, 0));
  make(cu.cuMemAlloc, 8);
  expect(report().live).toEqual({ context: 1, allocation: 1 });
  cu.cuDevicePrimaryCtxRelease(0);
  expectBroken(/released with a live allocation/);
});

test("a cubin loads only if it is whole, and made for this card", () => {
  openStream();
  const { cubin } = link(kernel(""));
  expect(cu.cuModuleLoadData([0], cubin.slice(0, -1))).toBe(200);
  configure({ architecture: 75 });
  expect(cu.cuModuleLoadData([0], cubin)).toBe(209);
});

test("memory runs out, and the context lives on", () => {
  configure({ memoryBytes: 100 });
  openStream();
  allocate(60);
  expect(cu.cuMemAlloc([0], 41)).toBe(2);
  allocate(40);
});

test("an injected status comes at its turn, and a fault loses the context until a reset", () => {
  const [stream, address] = [openStream(), allocate(1)];
  const clear = () => cu.cuMemsetD8Async(address, 0, 1, stream);
  inject("cuMemsetD8Async", 999, { skip: 1 });
  expect([clear(), clear(), clear()]).toEqual([0, 999, 0]);
  inject("task", 719);
  expect([cu.cuStreamSynchronize(stream), clear(), cu.cuMemFree(address)]).toEqual([719, 719, 719]);
  reset();
  expect(cu.cuStreamQuery(stream)).toBe(0);
});
