// Each way of dealing work out to threads, and of splitting it to fit a device's limits.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import { createExecutor, type Executor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gpu } from "../src/index.js";
import { deviceWith, skipsDriver } from "./drivers.js";

const { add, cast, concat, cummax, cumsum, defineScan, flip, gather, maximum, mul, slice, sum, transpose } =
  ops;

// Wrapping integers are exact in any grouping, and composing maps is wrong in any other order.
const recurrence = defineScan({
  name: "recurrence",
  identity: [0, 1],
  lift: (x) => [x, add(mul(x, 2), 1)],
  combine: ([b1, a1], [b2, a2]) => [add(mul(b1, a2), b2), mul(a1, a2)],
});

function integers(shape, range = 2001) {
  const data = Int32Array.from(
    { length: sizeOf(shape) },
    (_, n) => (Math.imul(n + 1, 0x9e3779b1) >>> 8) % range,
  );
  return tensor(data, { shape });
}

/** A scan that feeds a scan that feeds a reduction, with a narrow output on the way. */
function chain(x, dim, dims = dim, reverse = false) {
  const first = recurrence(x, dim, { reverse });
  const { values, indices } = cummax(add(first, x), dim, { reverse });
  return [cast(first, "int8"), indices, sum(values, dims, { dtype: "int32" })];
}

describe.skipIf(await skipsDriver("SwiftShader", "gpu:webgpu's schedules"))("gpu:webgpu", () => {
  const LIMITS = { maxStorageBufferBindingSize: 16_384, maxComputeWorkgroupsPerDimension: 7 };
  let oracle: Executor;
  let roomy: Executor;
  let cramped: Executor;
  let largestBinding = 0;
  let widestDispatch = 0;

  beforeAll(async () => {
    const device = await deviceWith({
      limits: LIMITS,
      createBindGroup: (real) => (descriptor) => {
        const sizes = descriptor.entries
          .slice(1)
          .map(({ resource }) => resource.size ?? resource.buffer.size);
        largestBinding = Math.max(largestBinding, ...sizes);
        return real.createBindGroup(descriptor);
      },
      createCommandEncoder: (real) => () => {
        const encoder = real.createCommandEncoder();
        const begin = encoder.beginComputePass.bind(encoder);
        encoder.beginComputePass = () => {
          const pass = begin();
          const dispatch = pass.dispatchWorkgroups.bind(pass);
          pass.dispatchWorkgroups = (x, y) => {
            widestDispatch = Math.max(widestDispatch, x);
            dispatch(x, y);
          };
          return pass;
        };
        return encoder;
      },
    });
    oracle = await createExecutor({ backend: reference() });
    roomy = await createExecutor({ backend: gpu({ device: await deviceWith() }) });
    cramped = await createExecutor({ backend: gpu({ device }) });
  });
  afterAll(() => Promise.all([oracle, roomy, cramped].map((executor) => executor.dispose())));

  async function expectExact(executor, tensors) {
    const [found, expected] = [await executor.evaluate(tensors), await oracle.evaluate(tensors)];
    const firstWrong = found.map(({ data }, n) =>
      data.findIndex((value, at) => value !== expected[n].data[at]),
    );
    expect(firstWrong).toEqual(tensors.map(() => -1));
  }

  test.each([
    ["many rows", [37, 1500], 1, 1, false],
    ["short rows that share a workgroup", [301, 50], 1, [0, 1], true],
    ["skinny rows", [9001, 3], 1, [0, 1], false],
    ["one long row", [70_001], 0, 0, true],
    ["a leading axis", [1001, 70], 0, 0, false],
    ["a narrow leading axis", [20_001, 3], 0, [0, 1], false],
    ["skinny rows of whole quads", [3001, 12], 1, 1, false],
    ["one long row of whole quads", [70_004], 0, 0, false],
    ["a middle axis", [5, 300, 33], 1, [0, 1], true],
  ])("runs a user's scan, cummax and sum as one kernel over %s", async (_, shape, dim, dims, reverse) => {
    const tensors = chain(integers(shape), dim, dims, reverse);
    expect(roomy.explain(tensors).kernels).toHaveLength(1);
    await expectExact(roomy, tensors);
  });

  test("scans without workgroup memory when the states do not fit there", async () => {
    const device = await deviceWith({ limits: { maxComputeWorkgroupStorageSize: 1024 } });
    await using executor = await createExecutor({ backend: gpu({ device }) });
    const scanned = recurrence(integers([2, 3000]), 1);
    expect(roomy.explain(scanned).kernels[0].source).toContain("var<workgroup>");
    expect(executor.explain(scanned).kernels[0].source).not.toContain("var<workgroup>");
    await expectExact(executor, [scanned]);
  });

  test("five-ops at [4096, 4096] is one pass that reads each input once, and a second over its partial answers", () => {
    const [a, p, q, ref] = [0, 1, 2, 3].map(() =>
      tensor(new Float32Array(2 ** 24), { shape: [4096, 4096], copy: false }),
    );
    const plan = roomy.explain(ops.equal(cummax(mul(ops.exp(a), ops.xlogy(p, q)), -1).values, ref));
    expect(plan).toMatchObject({ workspaceBytes: 0, kernels: [{ bytesRead: 4 * 2 ** 26, bytesWritten: 1 }] });
    const loads = plan.kernels[0].source
      .split("// The next pass.")
      .map((pass) => pass.match(/\binput\d\[/g)?.sort());
    // A thread's run is two quads.
    expect(loads).toEqual([[0, 0, 1, 1, 2, 2, 3, 3].map((n) => `input${n}[`), undefined]);
  });

  test.each(["int8", "uint8", "int16", "bfloat16", "uint32", "int64"])(
    "moves %s in quads where rows are aligned, and beside them singly where they are not",
    async (dtype) => {
      const x = await oracle.evaluate(cast(add(integers([2800, 24]), -1000), dtype));
      const [aligned, offset] = [4, 1].map((start) => slice(x, 1, { start, stop: start + 12 }));
      const larger = maximum(aligned, offset);
      const { source } = roomy.explain(larger).kernels[0];
      expect(source.match(/\w+(?=\[\(at_\w+ \+ first)/g)).toEqual(["input0", "output0"]);
      await expectExact(roomy, [larger, concat([aligned, offset, slice(x, 1, { stop: 4 })], 1)]);
    },
  );

  test("cuts a graph with more operands than the device has bindings", async () => {
    const terms = Array.from({ length: 20 }, (_, n) => integers([9], n + 2));
    const total = terms.reduce((a, b) => add(a, b));
    expect(roomy.explain(total).kernels.length).toBeGreaterThan(2);
    await expectExact(roomy, [total]);
  });

  test.each([
    [
      "a map of transposed and flipped views",
      () => [add(transpose(integers([150, 170]), 0, 1), flip(integers([170, 150]), 1))],
    ],
    [
      "a concat of narrow parts",
      () => [
        concat(
          [7, 5].map((width) => cast(integers([4001, width]), "int8")),
          1,
        ),
      ],
    ],
    ["a scan in quads", () => [recurrence(integers([4, 10_004]), 1)]],
    ["a long scan", () => [recurrence(integers([30_001]), 0, { reverse: true })]],
    ["a scan whose every step leaves the binding", () => [cumsum(integers([5, 5000]), 0)]],
    ["a reduction over two axes", () => [sum(integers([40, 3, 700]), [0, 2])]],
    ["a gather", () => [gather(integers([20_000]), 0, integers([5000], 20_000))]],
  ])("splits %s to fit the limits on binding size and workgroups", async (_, make) => {
    await expectExact(cramped, make());
    expect(largestBinding).toBeLessThanOrEqual(LIMITS.maxStorageBufferBindingSize);
    expect(widestDispatch).toBeLessThanOrEqual(LIMITS.maxComputeWorkgroupsPerDimension);
  });
});
