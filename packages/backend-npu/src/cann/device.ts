// One card: a context and a stream of our own on it, its memory, and the kernels loaded on it.
import { isMainThread } from "node:worker_threads";
import { OpfuseError, type TypedArray } from "@opfuse/core";
import { checkStillWhole, nextTurn } from "@opfuse/core/internal";
import { DEVICE_TO_HOST, HOST_TO_DEVICE, MODE_SATURATE, REPEATED_INIT } from "./abi.js";
import { Binaries } from "./binaries.js";
import type { Cann } from "./libraries.js";
import { type DeviceBuffer, Memory } from "./memory.js";
import { Stream } from "./stream.js";

/** A copy blocks the thread, so a long one is made in parts. */
const COPY_BYTES = 2 ** 24;

const openDevices = new Set<Device>();
const initialized = new Set<Cann>();

/** CANN is initialised once for the whole process, so it is finalised only as that ends. */
function initialize(cann: Cann): void {
  if (initialized.has(cann)) return;
  const status = cann.invoke("aclInit", null) as number;
  if (status !== 0 && status !== REPEATED_INIT) throw cann.failure("aclInit", status);
  initialized.add(cann);
  if (status === REPEATED_INIT || !isMainThread) return;
  process.once("exit", () => {
    for (const device of openDevices) device.close();
    cann.invoke("aclFinalize");
  });
}

export class Device {
  readonly stream: Stream;
  readonly memory: Memory;
  readonly binaries: Binaries;
  readonly #undo: (() => void)[] = [];

  constructor(
    readonly cann: Cann,
    readonly id: number,
  ) {
    initialize(cann);
    const count = Number(cann.query("aclrtGetDeviceCount", (out) => [out]));
    if (id >= count) {
      throw new OpfuseError(
        "BACKEND_UNAVAILABLE",
        `npu: device ${id} was asked for, and CANN sees ${count}. Check npu.device and ASCEND_RT_VISIBLE_DEVICES.`,
      );
    }
    try {
      cann.call("aclrtSetDevice", id);
      this.#undo.push(() => cann.call("aclrtResetDevice", id));
      const context = cann.query("aclrtCreateContext", (out) => [out, id]);
      this.#undo.push(() => cann.call("aclrtDestroyContext", context));
      this.stream = new Stream(cann, context);
      this.#undo.push(() => this.stream.destroy());
      this.memory = new Memory(cann, this.stream);
      this.#undo.push(() => this.memory.releaseAll());
      this.binaries = new Binaries(cann, this.stream);
      this.#undo.push(() => this.binaries.unloadAll());
    } catch (error) {
      this.close();
      throw error;
    }
    openDevices.add(this);
  }

  get socName(): string {
    return (this.cann.invoke("aclrtGetSocName") as string | null) ?? "";
  }

  /** Undefined if this release of CANN, or this product, cannot say. */
  attribute(attribute: number): number | undefined {
    return this.#optional("aclrtGetDeviceInfo", this.id, attribute) || undefined;
  }

  get saturates(): boolean {
    return this.#optional("aclrtGetDeviceSatMode") === MODE_SATURATE;
  }

  /** Copies at once, so no queued work may touch the buffer. */
  copyIn({ handle, bytes }: DeviceBuffer, data: TypedArray, at = 0): void {
    this.cann.call("aclrtMemcpy", handle + BigInt(at), bytes - at, data, data.byteLength, HOST_TO_DEVICE);
  }

  write(buffer: DeviceBuffer, data: TypedArray): Promise<void> {
    return this.#inParts(data, (part, at) => this.copyIn(buffer, part, at));
  }

  read({ handle }: DeviceBuffer, data: TypedArray): Promise<void> {
    return this.#inParts(data, (part, at) =>
      this.cann.call(
        "aclrtMemcpy",
        part,
        part.byteLength,
        handle + BigInt(at),
        part.byteLength,
        DEVICE_TO_HOST,
      ),
    );
  }

  /** Undoes everything, whatever fails, and returns the failures. */
  close(): unknown[] {
    openDevices.delete(this);
    const failures: unknown[] = [];
    for (const undo of this.#undo.splice(0).reverse()) {
      try {
        undo();
      } catch (error) {
        failures.push(error);
      }
    }
    return failures;
  }

  #optional(name: "aclrtGetDeviceInfo" | "aclrtGetDeviceSatMode", ...args: number[]): number | undefined {
    if (!this.cann.has(name)) return undefined;
    try {
      return Number(this.cann.query(name, (out) => [...args, out]));
    } catch {
      return undefined;
    }
  }

  async #inParts(data: TypedArray, copy: (part: TypedArray, byteOffset: number) => void): Promise<void> {
    const { length, BYTES_PER_ELEMENT: size } = data;
    await this.stream.drain();
    for (let start = 0; start < length; start += COPY_BYTES / size) {
      if (start > 0) await nextTurn();
      checkStillWhole(data, length);
      this.stream.makeCurrent();
      copy(data.subarray(start, start + COPY_BYTES / size), start * size);
    }
  }
}
