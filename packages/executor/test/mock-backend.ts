// A backend that fuses anything and checks that the executor keeps its side of the contract. The reference does
// the arithmetic, node by node.
import assert from "node:assert/strict";
import { contiguousLayout, domainOf, sizeOf } from "@opfuse/core/internal";
import { onTestFinished } from "vitest";
import { reference } from "../../backend-reference/src/index.ts";
import { createExecutor } from "../src/index.ts";

const LIMITS = { bufferBytes: 2 ** 30, totalBytes: 2 ** 30, operands: 32, cost: 512 };

function checkGroup({ shape, nodes, inputs, outputs }, limits) {
  const ofKind = (kind) => nodes.filter(({ op }) => op.kind === kind);
  const [scans, reductions] = [ofKind("scan"), ofKind("reduce")];
  const read = new Set(nodes.flatMap((node) => node.inputs));
  assert(sizeOf(shape) > 0 && outputs.length > 0);
  for (const node of nodes) assert.deepEqual(domainOf(node), shape);
  assert(new Set(scans.map(({ attrs }) => `${attrs.dim} ${attrs.reverse}`)).size <= 1);
  assert(new Set(reductions.map(({ attrs }) => `${attrs.dims}`)).size <= 1);
  assert(reductions.every(({ attrs }) => scans.every((scan) => attrs.dims.includes(scan.attrs.dim))));
  assert(reductions.every((node) => node.outputs.every((output) => !read.has(output))));
  assert(ofKind("gather").every((node) => inputs.some(({ value }) => value === node.inputs[0])));
  assert(nodes.length === 1 || inputs.length + outputs.length <= limits.operands);
}

async function runGroup(plain, group, launch) {
  const places = new Map();
  for (const side of ["inputs", "outputs"])
    for (const [at, operand] of group[side].entries())
      places.set(operand.value, { operand, buffer: launch[side][at] });
  for (const node of group.nodes) {
    for (const value of node.outputs.filter((output) => !places.has(output)))
      places.set(value, {
        operand: { value, ...contiguousLayout(value.shape) },
        buffer: new ArrayBuffer(8 * sizeOf(value.shape)),
      });
    const placesOf = (values, field) =>
      values.filter(({ scalar }) => !scalar).map((value) => places.get(value)[field]);
    await plain
      .compile({
        ...group,
        nodes: [node],
        inputs: placesOf(node.inputs, "operand"),
        outputs: placesOf(node.outputs, "operand"),
      })
      .run({ ...launch, inputs: placesOf(node.inputs, "buffer"), outputs: placesOf(node.outputs, "buffer") });
  }
}

/** Keeps a borrowed array in step with the buffer that the reference works on. */
function shadow(plain, data) {
  const buffer = Object.assign(new ArrayBuffer(8 * data.length), { borrowed: data });
  plain.write(buffer, data);
  return buffer;
}

/** `hooks.prepare` and `hooks.run` are awaited before each such call, to pause or fail it. */
export function mock({
  name = "mock",
  supports = () => true,
  limits = {},
  borrows = false,
  ...overrides
} = {}) {
  const stats = { compiled: 0, launched: 0, allocated: 0, asked: 0, disposed: 0, buffers: new Set() };
  const hooks = {};
  const checkHeld = (buffer) =>
    assert(buffer.borrowed || stats.buffers.has(buffer), "a buffer was used after free");

  async function open() {
    const plain = await reference().open();
    const allLimits = { ...LIMITS, ...limits };
    let running = false;
    async function run(group, launch) {
      assert(!running && !stats.disposed, "calls overlap, or come after dispose");
      running = true;
      stats.launched++;
      try {
        await hooks.run?.(launch);
        const buffers = [...launch.inputs, ...launch.outputs];
        buffers.forEach(checkHeld);
        assert(launch.outputs.every((output) => buffers.indexOf(output) === buffers.lastIndexOf(output)));
        await runGroup(plain, group, launch);
        for (const output of launch.outputs) if (output.borrowed) plain.read(output, output.borrowed);
      } finally {
        running = false;
      }
    }
    return {
      ...plain,
      info: { ...plain.info, name },
      limits: allLimits,
      standsAlone: undefined,
      supports(node) {
        stats.asked++;
        return supports(node);
      },
      compile(group) {
        stats.compiled++;
        checkGroup(group, allLimits);
        return {
          source: `${group.nodes.length} nodes`,
          prepare: async () => hooks.prepare?.(),
          run: (launch) => run(group, launch),
        };
      },
      allocate(bytes) {
        assert(bytes > 0 && bytes % 256 === 0);
        const { buffer } = new Uint8Array(bytes).fill(0xa5);
        stats.allocated++;
        stats.buffers.add(buffer);
        return buffer;
      },
      free: (buffer) => assert(stats.buffers.delete(buffer), "a buffer was freed twice"),
      borrow: borrows ? (data) => shadow(plain, data) : undefined,
      dispose: () => void stats.disposed++,
      ...overrides,
    };
  }
  return { name, open, stats, hooks };
}

/** An executor on a new mock, which is disposed of when the test ends. */
export async function openMock(mockOptions = {}, executorOptions = {}) {
  const backend = mock(mockOptions);
  const executor = await createExecutor({ backend, ...executorOptions });
  onTestFinished(() => executor.dispose());
  return { executor, stats: backend.stats, hooks: backend.hooks };
}

/** Holds back the calls that reach a hook until `release`. */
export function hold(hooks, name = "run") {
  const gate = {};
  const released = new Promise((resolve) => (gate.release = resolve));
  gate.reached = new Promise((resolve) => {
    hooks[name] = () => {
      resolve();
      return released;
    };
  });
  return gate;
}
