import type { Backend, Group, Kernel, Launch, Operand, OpKind, TypedArray, Value } from "@opfuse/core";
import {
  allocateArray,
  BACKEND_CONTRACT,
  bytesPerElement,
  CPU_ACCURACY,
  copyBytes,
  type ExtendedLimits,
  elementReader,
  elementWriter,
  nextTurn,
  patternOf,
  routineCallOf,
  routineOf,
  viewAs,
} from "@opfuse/core/internal";
import { loopFor, type Source, type Target } from "./loops.js";
import { ROUTINES, routineLoop } from "./routines.js";
import type { Loop } from "./walk.js";

const KINDS: readonly OpKind[] = ["map", "scan", "reduce", "gather", "arange"];
const MEMORY_BYTES = 2 ** 33;
const LIMITS: ExtendedLimits = {
  bufferBytes: MEMORY_BYTES,
  totalBytes: MEMORY_BYTES,
  operands: 0,
  cost: 0,
  float64: true,
  patterns: ["window", "shift"],
  routines: ROUTINES,
};

const elements = (buffer: ArrayBufferLike, { dtype }: Value): TypedArray =>
  viewAs(dtype, buffer, 0, buffer.byteLength / bytesPerElement(dtype));

function loopOf(group: Group, { inputs, scalars, outputs }: Launch<ArrayBufferLike>): Loop {
  const readers = group.inputs.map(({ value }, at) =>
    elementReader(elements(inputs[at], value), value.dtype),
  );
  const writers = group.outputs.map(({ value }, at) =>
    elementWriter(elements(outputs[at], value), value.dtype),
  );
  const call = routineCallOf(group);
  if (call) return routineLoop(call, { readers, writers });

  const [node] = group.nodes;
  const indexIn = (operands: readonly Operand[], value: Value): number =>
    operands.findIndex((operand) => operand.value === value);
  const sources = node.inputs.map((value): Source => {
    if (value.scalar) {
      const number = scalars[group.scalars.indexOf(value)];
      return { strides: [], offset: 0, read: () => number };
    }
    const index = indexIn(group.inputs, value);
    return { ...group.inputs[index], read: readers[index] };
  });
  const targets = node.outputs.map((value): Target | undefined => {
    const index = indexIn(group.outputs, value);
    return index < 0 ? undefined : { ...group.outputs[index], write: writers[index] };
  });
  return loopFor(node, sources, targets);
}

async function run(group: Group, launch: Launch<ArrayBufferLike>): Promise<void> {
  for (const _ of loopOf(group, launch)) {
    await nextTurn();
    launch.signal?.throwIfAborted();
  }
}

export function open(): Backend<ArrayBufferLike> {
  return {
    contract: BACKEND_CONTRACT,
    info: {
      name: "reference",
      description: "plain JavaScript loops, op by op",
      notes: [],
      accuracy: CPU_ACCURACY,
    },
    limits: LIMITS,
    supports: (node) => KINDS.includes(node.op.kind) || (patternOf(node) ?? routineOf(node)) !== undefined,
    standsAlone: () => "the reference runs op by op",
    compile: (group): Kernel<ArrayBufferLike> => ({
      source: `// ${group.nodes[0].op.kind} in plain loops`,
      run: (launch) => run(group, launch),
    }),
    allocate: (bytes) => allocateArray("float64", bytes / 8).buffer,
    free() {},
    write: (buffer, data) => copyBytes(buffer, 0, data.buffer, data.byteOffset, data.byteLength),
    read: (buffer, data) => copyBytes(data.buffer, data.byteOffset, buffer, 0, data.byteLength),
    dispose() {},
  };
}
