// Queues a program on the card. Whatever it creates on the way is released once the stream has passed it.
import type { Launch, Numeric, TypedArray } from "@opfuse/core";
import { allocateArray, bytesPerElement, elementWriter, isBig } from "@opfuse/core/internal";
import { ACL_DTYPES, FORMAT_ND, type Handle, type Operator, phasesOf } from "./cann/abi.js";
import type { Block, Device } from "./cann/device.js";
import type { Resource } from "./cann/stream.js";
import type { VectorKernel } from "./fusion/print.js";
import { type Argument, type Item, isItem, isView, type Program, type Scalar, type View } from "./program.js";

const int64s = (values: readonly number[]): BigInt64Array => BigInt64Array.from(values, BigInt);

export function run(device: Device, program: Program, launch: Launch<Block>): void {
  const submission = new Submission(device, launch);
  try {
    submission.enqueue(program);
  } finally {
    for (const resource of submission.resources) device.stream.release(resource);
  }
}

class Submission {
  readonly resources: Resource[] = [];
  readonly #storage: Block[];
  readonly #numbers: readonly Numeric[];

  constructor(
    private readonly device: Device,
    { inputs, outputs, scalars }: Launch<Block>,
  ) {
    this.#storage = [...inputs, ...outputs];
    this.#numbers = scalars;
  }

  enqueue({ temporaries, steps }: Program): void {
    this.device.stream.enter();
    for (const { bytes, content } of temporaries) {
      const block = this.#allocate(bytes);
      this.#storage.push(block);
      if (content) this.device.copyIn(block, this.#encode(content));
    }
    for (const step of steps) {
      if ("kernel" in step) this.#launch(step.kernel, step.args, step.length);
      else this.#call(step.operator, step.args);
    }
  }

  #allocate(bytes: number): Block {
    const block = this.device.allocate(bytes);
    this.resources.push(block);
    return block;
  }

  #encode(scalar: Scalar): TypedArray {
    const value = "index" in scalar ? this.#numbers[scalar.index] : scalar.constant;
    const data = allocateArray(scalar.dtype, 1);
    elementWriter(data, scalar.dtype)(0, isBig(scalar.dtype) ? BigInt(value) : value);
    return data;
  }

  #call(operator: Operator, args: readonly Argument[]): void {
    const { cann, stream } = this.device;
    const [plan, enqueue] = phasesOf(operator);
    const described = args.map((argument) => this.#marshal(argument));
    const bytes = new BigUint64Array(1);
    const executor = cann.query(plan, (cell) => [...described, bytes, cell]);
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
    if (!isItem(argument)) return this.#create("IntArray", int64s(argument), argument.length);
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

  #launch({ source, tile, unit }: VectorKernel, args: readonly Item[], length: number): void {
    const { stream, binaries } = this.device;
    const entry = binaries.entryOf(source, unit.arch);
    // Every parameter takes eight bytes, so that no rule of padding can matter.
    const words = args.map((item) => (isView(item) ? this.#addressOf(item) : this.#floatBits(item)));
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

  #floatBits(scalar: Scalar): bigint {
    return BigInt(new Uint32Array(this.#encode({ ...scalar, dtype: "float32" }).buffer)[0]);
  }
}
