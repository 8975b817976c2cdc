// Queues a command list on the card. Whatever it creates on the way is released once the stream has passed it.
import type { Launch, Numeric, TypedArray } from "@opfuse/core";
import { allocateArray, bytesPerElement, elementWriter, isBig } from "@opfuse/core/internal";
import { ACL_DTYPES, FORMAT_ND, type Handle, type Operator, phasesOf } from "./cann/abi.js";
import type { Device, DeviceBuffer } from "./cann/device.js";
import type { Resource } from "./cann/stream.js";
import {
  type Argument,
  type CommandList,
  isView,
  isViewOrScalar,
  type ScalarArgument,
  type View,
  type ViewOrScalar,
} from "./commands.js";
import type { VectorKernel } from "./fusion/print.js";

const int64s = (values: readonly number[]): BigInt64Array => BigInt64Array.from(values, BigInt);

export function submit(device: Device, list: CommandList, launch: Launch<DeviceBuffer>): void {
  const submission = new Submission(device, launch);
  try {
    submission.enqueue(list);
  } finally {
    for (const resource of submission.resources) device.stream.release(resource);
  }
}

class Submission {
  readonly resources: Resource[] = [];
  readonly #storage: DeviceBuffer[];
  readonly #numbers: readonly Numeric[];

  constructor(
    private readonly device: Device,
    { inputs, outputs, scalars }: Launch<DeviceBuffer>,
  ) {
    this.#storage = [...inputs, ...outputs];
    this.#numbers = scalars;
  }

  enqueue({ temporaries, commands }: CommandList): void {
    this.device.stream.makeCurrent();
    for (const { bytes, content } of temporaries) {
      const buffer = this.#allocate(bytes);
      this.#storage.push(buffer);
      if (content) this.device.copyIn(buffer, this.#encode(content));
    }
    for (const command of commands) {
      if ("kernel" in command) this.#launch(command.kernel, command.args, command.length);
      else this.#call(command.operator, command.args);
    }
  }

  #allocate(bytes: number): DeviceBuffer {
    const buffer = this.device.allocate(bytes);
    this.resources.push(buffer);
    return buffer;
  }

  #encode(scalar: ScalarArgument): TypedArray {
    const value = "index" in scalar ? this.#numbers[scalar.index] : scalar.constant;
    const data = allocateArray(scalar.dtype, 1);
    elementWriter(data, scalar.dtype)(0, isBig(scalar.dtype) ? BigInt(value) : value);
    return data;
  }

  #call(operator: Operator, args: readonly Argument[]): void {
    const { cann, stream } = this.device;
    const [prepare, enqueue] = phasesOf(operator);
    const described = args.map((argument) => this.#marshal(argument));
    const bytes = new BigUint64Array(1);
    const executor = cann.query(prepare, (out) => [...described, bytes, out]);
    let workspace: Handle | null = null;
    try {
      if (bytes[0] > 0n) workspace = this.#allocate(Number(bytes[0])).handle;
    } catch (error) {
      // Only the second phase deletes an executor by itself.
      cann.call("aclDestroyAclOpExecutor", executor);
      throw error;
    }
    stream.enqueue(enqueue, workspace, bytes[0], executor, stream.handle);
  }

  #marshal(argument: Argument): Handle | number | boolean {
    if (typeof argument === "string") return ACL_DTYPES[argument];
    if (typeof argument !== "object") return argument;
    if (!isViewOrScalar(argument)) return this.#create("IntArray", int64s(argument), argument.length);
    if (!isView(argument)) return this.#create("Scalar", this.#encode(argument), ACL_DTYPES[argument.dtype]);

    const { storage, dtype, shape, strides, offset } = argument;
    const { handle, bytes } = this.#storage[storage];
    const view = [int64s(shape), shape.length, ACL_DTYPES[dtype], int64s(strides), offset];
    return this.#create("Tensor", ...view, FORMAT_ND, int64s([bytes / bytesPerElement(dtype)]), 1, handle);
  }

  #create(kind: "Tensor" | "Scalar" | "IntArray", ...args: unknown[]): Handle {
    const handle = this.device.cann.create(`aclCreate${kind}`, ...args);
    this.resources.push({ handle, destroy: `aclDestroy${kind}` });
    return handle;
  }

  #launch({ source, tile, unit }: VectorKernel, args: readonly ViewOrScalar[], length: number): void {
    const { stream, binaries } = this.device;
    const entry = binaries.entryOf(source, unit.arch);
    // Every parameter takes eight bytes, so that no rule of padding can matter.
    const words = args.map((arg) => (isView(arg) ? this.#addressOf(arg) : this.#floatBits(arg)));
    const packed = BigUint64Array.of(...words, BigInt(length));
    const cores = Math.min(unit.cores, Math.ceil(length / tile));
    stream.enqueue(
      "aclrtLaunchKernelWithHostArgs",
      entry,
      cores,
      stream.handle,
      null,
      packed,
      packed.byteLength,
      null,
      0,
    );
  }

  #addressOf({ storage, offset, dtype }: View): bigint {
    return this.#storage[storage].handle + BigInt(offset * bytesPerElement(dtype));
  }

  #floatBits(scalar: ScalarArgument): bigint {
    return BigInt(new Uint32Array(this.#encode({ ...scalar, dtype: "float32" }).buffer)[0]);
  }
}
