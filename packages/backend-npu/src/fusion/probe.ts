// Generated code is trusted only after it has agreed with CANN's own operators on this very card.
import type { DType, Group, Launch, Node, Numeric, Tensor, TypedArray, Value } from "@opfuse/core";
import {
  allocateArray,
  bytesPerElement,
  elementReader,
  interpret,
  messageOf,
  sizeOf,
  traceFormula,
} from "@opfuse/core/internal";
import { abs, cast, eq, exp, le, logicalAnd, logicalOr, lt, mul, where, xlogy } from "@opfuse/ops";
import type { Block, Device } from "../cann/device.js";
import { complete, type Fusion, groupOf } from "../compiler.js";
import type { Catalog } from "../library/builder.js";
import { lowerToLibrary } from "../library/lower.js";
import type { VectorUnit } from "../products.js";
import type { Program } from "../program.js";
import { lowerToKernel } from "./lower.js";
import { printKernel } from "./print.js";
import { vectorize } from "./vector.js";

export interface Card {
  readonly device: Device;
  readonly catalog: Catalog;
  run(program: Program, launch: Launch<Block>): void;
}

interface Probe {
  /** What kernels may use once it, and those before it, have passed. */
  readonly dtypes: readonly DType[];
  body(x: Tensor, y: Tensor): Tensor[];
}

const PROBES: readonly Probe[] = [
  {
    dtypes: ["float32", "float16", "bfloat16"],
    body: (x, y) => [mul(exp(x), xlogy(x, y)), mul(cast(y, "float16"), 1.1), mul(cast(y, "bfloat16"), 1.1)],
  },
  {
    dtypes: ["bool"],
    body: (x, y) => [
      logicalOr(logicalAnd(lt(x, y), le(0, x)), eq(y, 1)),
      where(lt(x, 1), exp(mul(abs(x), -45), { precision: "high" }), y),
    ],
  },
];

const TILE = 64;
const TAIL = 13;
const TOLERANCE = 1e-5;
/** The lengths are coprime with each other and with the tile, so every pair occurs, and in many lanes. */
const SAMPLES = [
  [0, -2, 0.25, 1, 3.5, -0.75, 10],
  [0, 1, 0.3, 2.7, 1000.1, -1, Number.NaN, Infinity, 17],
];

export async function probeFusion(card: Card, unit: VectorUnit): Promise<Fusion> {
  const dtypes: DType[] = [];
  for (const probe of PROBES) {
    // Enough for every core to reuse both of its buffers.
    const problem = await problemWith(card, unit, probe, 3 * unit.cores * TILE + TAIL);
    if (problem) {
      const subject = dtypes.length > 0 ? `ops on ${probe.dtypes.join(" and ")} run` : "the NPU runs";
      return { unit, dtypes, setback: `${subject} op by op, because ${problem}` };
    }
    dtypes.push(...probe.dtypes);
  }
  return { unit, dtypes };
}

async function problemWith(
  card: Card,
  unit: VectorUnit,
  probe: Probe,
  length: number,
): Promise<string | undefined> {
  const { group, scalars } = trace(probe, length);
  const opByOp = lowerToLibrary(card.catalog, group);
  if (opByOp.missing) return `there is no ${opByOp.missing} to check a probe kernel against`;

  let fused: Numeric[];
  try {
    // This goes first, so that it cannot find the right answer left in memory.
    const kernel = printKernel(vectorize(group), unit, TILE);
    fused = await evaluate(card, complete(lowerToKernel(card.catalog, group, kernel), group), group, scalars);
  } catch (error) {
    return `a probe kernel failed: ${messageOf(error)}`;
  }
  const expected = await evaluate(card, opByOp, group, scalars);
  const at = expected.findIndex((value, index) => !agree(Number(fused[index]), Number(value)));
  return at < 0
    ? undefined
    : `a probe kernel gave ${fused[at]} where CANN's operators disagree, giving ${expected[at]}`;
}

const agree = (a: number, b: number): boolean =>
  Number.isFinite(b) ? Math.abs(a - b) <= TOLERANCE * Math.abs(b) : Object.is(a, b);

function trace({ body }: Probe, length: number): { group: Group; scalars: Numeric[] } {
  const shape = [length];
  const nodes: Node[] = [];
  const constants = new Map<Value, Numeric>();
  const formula = traceFormula("probe", ["float32", "float32"], ([x, y]) => body(x, y));
  const results = interpret<Value>(
    formula,
    SAMPLES.map(() => ({ dtype: "float32", shape })),
    {
      constant(number, dtype) {
        const value = { dtype, shape: [], scalar: true };
        constants.set(value, number);
        return value;
      },
      apply({ op, attrs, dtype }, inputs) {
        const value = { dtype, shape };
        nodes.push({ op, attrs, inputs, outputs: [value] });
        return value;
      },
    },
  );
  const group = groupOf(nodes, results);
  return { group, scalars: group.scalars.map((value) => constants.get(value) as Numeric) };
}

/** The elements of all the outputs, one after another. */
async function evaluate(
  { device, run }: Card,
  program: Program,
  group: Group,
  scalars: Numeric[],
): Promise<Numeric[]> {
  const length = sizeOf(group.shape);
  const blocks: Block[] = [];
  try {
    for (const { value } of [...group.inputs, ...group.outputs])
      blocks.push(device.allocate(length * bytesPerElement(value.dtype)));
    const [inputs, outputs] = [blocks.slice(0, SAMPLES.length), blocks.slice(SAMPLES.length)];
    for (const [index, samples] of SAMPLES.entries())
      await device.write(
        inputs[index],
        Float32Array.from({ length }, (_, at) => samples[at % samples.length]),
      );
    run(program, { inputs, outputs, scalars });

    const elements: Numeric[][] = [];
    for (const [index, { value }] of group.outputs.entries()) {
      const data: TypedArray = allocateArray(value.dtype, length);
      await device.read(outputs[index], data);
      const read = elementReader(data, value.dtype);
      elements.push(Array.from({ length }, (_, at) => read(at)));
    }
    return elements.flat();
  } finally {
    for (const block of blocks) device.stream.release(block);
    await device.stream.drain();
  }
}
