import type { Backend, Group, Kernel, Launch, Node, TypedArray } from "@opfuse/core";
import {
  BACKEND_CONTRACT,
  copyArray,
  type ExtendedLimits,
  foldOf,
  isContiguous,
  typedArrayName,
} from "@opfuse/core/internal";
import { infoOf, TOTAL_BYTES } from "../info.js";
import type { GpuOptions } from "../options.js";
import { type Argument, openDriver } from "./drivers.js";
import { type Call, checkAddressable, placeCall, planCalls } from "./plan.js";
import { type DeviceArray, Runner } from "./runner.js";
import { canCompute, MAX_ELEMENTS } from "./target.js";

const LIMITS: ExtendedLimits = {
  bufferBytes: TOTAL_BYTES,
  totalBytes: TOTAL_BYTES,
  // Constants and strides are uniforms, and WebGL2 promises room for only so many.
  operands: 6,
  cost: 64,
  // Nothing in gpu.js can hide a sum from the driver's rewrites.
  reassociates: true,
};

/** Holds whatever was last put in it: gpu.js allocates each result itself. */
class GpuJsBuffer {
  array: DeviceArray | undefined;
  /** What gpu.js cannot hold exactly, and so no kernel reads, stays on the host. */
  host: TypedArray | undefined;

  set(array?: DeviceArray, host?: TypedArray): void {
    this.array?.release();
    [this.array, this.host] = [array, host];
  }
}

async function run(
  runner: Runner,
  group: Group,
  calls: readonly Call[],
  launch: Launch<GpuJsBuffer>,
): Promise<void> {
  const made = new Map<string, DeviceArray>();
  const given = new Map<string, Argument | undefined>([
    ["infinity", Infinity],
    ...launch.scalars.map((value, n) => [`scalar${n}`, Number(value)] as const),
    ...launch.inputs.map(({ array }, n) => [`input${n}`, array?.handle] as const),
  ]);

  async function call({
    kernel: { source, parameters, constants },
    result,
    length,
    args,
  }: Call): Promise<void> {
    launch.signal?.throwIfAborted();
    const values = parameters.map((name) => {
      const value = constants[name] ?? args[name] ?? name;
      return typeof value === "number" ? value : ((made.get(value)?.handle ?? given.get(value)) as Argument);
    });
    const array = await runner.run(source, length, values);
    made.get(result)?.release();
    made.set(result, array);
  }

  try {
    for (const each of calls) await call(each);
    for (const [n, operand] of group.outputs.entries()) {
      const [buffer, name] = [launch.outputs[n], `output${n}`];
      const part = made.get(name) as DeviceArray;
      const before = buffer.array ?? part;
      // Only a copy can be a part of a concat, whose other parts may be in the buffer already.
      const isCopy = group.nodes.some(
        ({ op, outputs }) => op.primitive === "copy" && outputs[0] === operand.value,
      );
      const isWhole = operand.offset === 0 && isContiguous(operand.value.shape, operand.strides);
      if (isCopy && !(isWhole && before.length <= part.length)) {
        given.set("part", part.handle).set("before", before.handle);
        await call({ ...placeCall(operand, before.length), result: name });
      }
      buffer.set(made.get(name));
      made.delete(name);
    }
  } finally {
    for (const array of made.values()) array.release();
  }
}

/** A fold's upper levels read two arrays for each part of its state. */
function arraysRead(node: Node): number {
  const { kind } = node.op;
  const parts = kind === "scan" || kind === "reduce" ? foldOf(node, false).state.length : 0;
  return Math.max(node.inputs.filter(({ scalar }) => !scalar).length, parts) + parts;
}

export async function openGpuJs(options: GpuOptions): Promise<Backend<GpuJsBuffer>> {
  const driver = await openDriver(options);
  const runner = new Runner(driver);

  function compile(group: Group): Kernel<GpuJsBuffer> {
    checkAddressable(group);
    let planned: Call[] | undefined;
    const calls = (): Call[] => (planned ??= planCalls(group));
    return {
      get source() {
        return [...new Set(calls().map(({ kernel }) => kernel.source))].join("\n\n");
      },
      run: (launch) => run(runner, group, calls(), launch),
    };
  }

  return {
    contract: BACKEND_CONTRACT,
    info: infoOf("gpu:gpujs", driver.description, driver.software),
    limits: LIMITS,
    supports: (node) => canCompute(node) && arraysRead(node) <= driver.arrays,
    standsAlone: ({ op }) => (op.kind === "scan" ? "gpu.js scans in several kernels" : undefined),
    compile,
    allocate: () => new GpuJsBuffer(),
    free: (buffer) => buffer.set(),
    async write(buffer, data) {
      const isReadable = ["Float32Array", "Uint8Array"].includes(typedArrayName(data) as string);
      const array = isReadable
        ? await runner.upload(new Float32Array(data.subarray(0, MAX_ELEMENTS) as Uint8Array))
        : undefined;
      buffer.set(array, array?.length === data.length ? undefined : data.slice());
    },
    async read({ array, host }, data) {
      const values = host ?? (await driver.checked(() => (array as DeviceArray).handle.toArray()));
      copyArray(data, values.subarray(0, data.length));
    },
    async synchronize() {
      await driver.checked(() => driver.synchronize());
    },
    dispose() {
      runner.dispose();
      driver.close();
    },
  };
}
