// A small backend, as an outside package would write one: plain loops, one node at a time, public exports only.
import type { Backend, BackendFactory, Group, Launch, Value } from "opfuse";
import { loopFor } from "./loops.js";
import { canStore, copy, type Elements, elementsOf } from "./memory.js";

function run(group: Group, launch: Launch<ArrayBuffer>): void {
  const bound = new Map<Value, Elements>();
  for (const [at, input] of group.inputs.entries())
    bound.set(input.value, elementsOf(input, launch.inputs[at]));
  for (const [at, output] of group.outputs.entries())
    bound.set(output.value, elementsOf(output, launch.outputs[at]));
  for (const [at, scalar] of group.scalars.entries())
    bound.set(scalar, { get: () => Number(launch.scalars[at]), set() {} });

  // An output that nobody needs has no buffer.
  const unused: Elements = { get: () => 0, set() {} };
  const find = (value: Value): Elements => bound.get(value) ?? unused;
  const [node] = group.nodes;
  loopFor(node)?.(node.inputs.map(find), node.outputs.map(find));
}

const backend: Backend<ArrayBuffer> = {
  contract: 1,
  info: {
    name: "plain",
    description: "JavaScript loops over typed arrays",
    notes: [],
    // Math works in float64, so a float32 result is off by little more than its rounding.
    accuracy: {
      exp: 0.51,
      expPerUnit: 0,
      expHigh: 0.51,
      log: 0.51,
      xlogy: 2,
      divide: 0.5,
      float64: 1,
      sum: 1e-7,
      flushesSubnormals: false,
    },
  },
  limits: { bufferBytes: 2 ** 31, totalBytes: 2 ** 32, operands: 0, cost: 0 },

  supports: (node) => [...node.inputs, ...node.outputs].every(canStore) && loopFor(node) !== undefined,
  standsAlone: () => "plain runs one op at a time",
  compile: (group) => ({
    source: `a loop for ${group.nodes[0].op.name}`,
    run: (launch) => run(group, launch),
  }),

  allocate: (bytes) => new ArrayBuffer(bytes),
  free() {},
  write: (buffer, data) => copy(new Uint8Array(buffer, 0, data.byteLength), data),
  read: (buffer, data) => copy(data, new Uint8Array(buffer, 0, data.byteLength)),
  dispose() {},
};

/** It has no state, so every executor can have the same object. */
export default function plain(): BackendFactory {
  return { name: "plain", open: async () => backend };
}
