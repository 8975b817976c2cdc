// The driver's functions with no backend between, for testing the stand-in itself.
import koffi from "koffi";
import { expect, onTestFinished } from "vitest";
import { library, takeViolations } from "./cuda-standin.js";

export const cu = Object.fromEntries(
  [
    "cuInit(uint)",
    "cuDevicePrimaryCtxRetain(_Out_ uint64 *, int)",
    "cuDevicePrimaryCtxRelease_v2(int)",
    "cuCtxSetCurrent(uint64)",
    "cuStreamCreate(_Out_ uint64 *, uint)",
    "cuStreamQuery(uint64)",
    "cuStreamSynchronize(uint64)",
    "cuStreamDestroy_v2(uint64)",
    "cuMemAlloc_v2(_Out_ uint64 *, size_t)",
    "cuMemFree_v2(uint64)",
    "cuMemHostAlloc(_Out_ void **, size_t, uint)",
    "cuMemFreeHost(void *)",
    "cuMemcpyHtoDAsync_v2(uint64, void *, size_t, uint64)",
    "cuMemcpyDtoHAsync_v2(void *, uint64, size_t, uint64)",
    "cuMemsetD8Async(uint64, uint8, size_t, uint64)",
    "cuLinkCreate_v2(uint, void *, void *, _Out_ uint64 *)",
    "cuLinkAddData_v2(uint64, int, const char *, size_t, void *, uint, void *, void *)",
    "cuLinkComplete(uint64, _Out_ const char **, void *)",
    "cuLinkDestroy(uint64)",
    "cuModuleLoadData(_Out_ uint64 *, const char *)",
    "cuModuleGetFunction(_Out_ uint64 *, uint64, const char *)",
    "cuModuleUnload(uint64)",
    "cuLaunchKernel(uint64, uint, uint, uint, uint, uint, uint, uint, uint64, void *, void *)",
  ].map((signature) => [signature.split("(")[0].replace("_v2", ""), library.func(`int ${signature}`)]),
);

/** What a function that must succeed writes through its first argument. */
export function make(create, ...args) {
  const out = [null];
  expect(create(out, ...args)).toBe(0);
  return out[0];
}

/** The same, released when the test ends. */
function scoped(release, create, ...args) {
  const handle = make(create, ...args);
  onTestFinished(() => void release(handle));
  return handle;
}

/** Makes a context current, and gives a stream. */
export function openStream(device = 0) {
  cu.cuInit(0);
  const context = scoped(() => cu.cuDevicePrimaryCtxRelease(device), cu.cuDevicePrimaryCtxRetain, device);
  cu.cuCtxSetCurrent(context);
  return scoped(cu.cuStreamDestroy, cu.cuStreamCreate, 1);
}

export const allocate = (bytes) => BigInt(scoped(cu.cuMemFree, cu.cuMemAlloc, bytes));

export const pinned = (bytes) =>
  new Uint8Array(koffi.view(scoped(cu.cuMemFreeHost, cu.cuMemHostAlloc, bytes, 0), bytes));

/** A kernel in which %r0 is the thread, %r1 the block, and %rd0 the address that it is given. */
export const kernel = (body) => `.version 6.4
.target sm_70
.address_size 64
.visible .entry probe(.param .align 8 .b8 parameters[8])
{
.reg .pred %p<4>; .reg .b32 %r<10>; .reg .b64 %rd<10>;
.shared .align 8 .b8 tile[256]; .shared .align 8 .b8 other[8];
mov.u32 %r0, %tid.x; mov.u32 %r1, %ctaid.x; ld.param.b64 %rd0, [parameters+0];
${body}
ret;
}`;

export function link(ptx) {
  const log = Buffer.alloc(256);
  const values = BigUint64Array.of(koffi.address(log), 256n);
  const [state, cubin] = [[0], [""]];
  cu.cuLinkCreate(2, Int32Array.of(5, 6), values, state);
  const status =
    cu.cuLinkAddData(state[0], 1, ptx, ptx.length + 1, null, 0, null, null) ||
    cu.cuLinkComplete(state[0], cubin, null);
  cu.cuLinkDestroy(state[0]);
  return { status, cubin: cubin[0], log: log.toString("utf8", 0, Number(values[1])) };
}

export function load(ptx) {
  const { status, cubin, log } = link(ptx);
  expect(status, log).toBe(0);
  return make(cu.cuModuleGetFunction, scoped(cu.cuModuleUnload, cu.cuModuleLoadData, cubin), "probe");
}

export function launch(stream, entry, address, { blocks = 1, threads = 1 } = {}) {
  const cells = BigUint64Array.of(0n, address);
  cells[0] = koffi.address(cells) + 8n;
  return cu.cuLaunchKernel(entry, blocks, 1, 1, threads, 1, 1, 0, stream, cells, null);
}

/** Runs a kernel's body on 256 bytes, of which the first half are zeros and the rest were never written. */
export function run(body, grid = {}) {
  const [stream, address, host] = [openStream(), allocate(256), pinned(256)];
  cu.cuMemsetD8Async(address, 0, 128, stream);
  expect(launch(stream, load(kernel(body)), address, grid)).toBe(0);
  cu.cuMemcpyDtoHAsync(host, address, 256, stream);
  return { status: cu.cuStreamSynchronize(stream), bytes: host.slice().buffer };
}

export const expectBroken = (rule) => expect(takeViolations()).toEqual([expect.stringMatching(rule)]);
