// Generated code is trusted only after it has agreed with CANN's own operators on this very card.
import type { Group, Launch, Node, Numeric, Tensor, TypedArray, Value } from "@opfuse/core";
import {
  allocateArray,
  bytesPerElement,
  elementReader,
  interpret,
  messageOf,
  sizeOf,
  traceFormula,
} from "@opfuse/core/internal";
import {
  abs,
  add,
  cast,
  div,
  eq,
  exp,
  le,
  logicalAnd,
  logicalOr,
  lt,
  maximum,
  minimum,
  mul,
  neg,
  sqrt,
  sub,
  where,
  xlogy,
} from "@opfuse/ops";
import type { Block, Device } from "../cann/device.js";
import { complete, type Fusion, groupOf, noFusion, type Setback } from "../compiler.js";
import type { Catalog } from "../library/builder.js";
import { lowerToLibrary } from "../library/lower.js";
import type { VectorUnit } from "../products.js";
import type { Program } from "../program.js";
import { lowerToKernel } from "./lower.js";
import { printKernel } from "./print.js";
import { ARITHMETIC_PRIMITIVES, dtypesOf, vectorize } from "./vector.js";

export interface Card {
  readonly device: Device;
  readonly catalog: Catalog;
  run(program: Program, launch: Launch<Block>): void;
}

type Probe = (x: Tensor, y: Tensor) => Tensor[];

/** Every kernel depends on this one. */
const BASIC_PROBE: Probe = (x, y) => [
  mul(exp(x), xlogy(x, y)),
  mul(cast(y, "float16"), 1.1),
  mul(cast(y, "bfloat16"), 1.1),
];

interface Extension extends Pick<Setback, "affects"> {
  readonly subject: string;
  readonly probe: Probe;
}

/** Each stands or falls by itself. */
const EXTENSIONS: readonly Extension[] = [
  {
    subject: "ops on bool",
    affects: (node) => dtypesOf(node).includes("bool"),
    probe: (x, y) => [
      logicalOr(logicalAnd(lt(x, y), le(0, x)), eq(y, 1)),
      where(lt(x, 1), exp(mul(abs(x), -45), { precision: "high" }), y),
    ],
  },
  {
    subject: ARITHMETIC_PRIMITIVES.join(", "),
    affects: ({ op }) => ARITHMETIC_PRIMITIVES.some((primitive) => primitive === op.primitive),
    // A reciprocal shows the sign of a zero.
    probe: (x, y) => [
      div(sub(x, y), add(add(x, y), 1)),
      sqrt(y),
      div(1, maximum(neg(x), y)),
      div(1, minimum(y, neg(x))),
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
  const basicProblem = await problemWith(card, unit, BASIC_PROBE);
  if (basicProblem) return noFusion(basicProblem);
  const setbacks: Setback[] = [];
  for (const { subject, affects, probe } of EXTENSIONS) {
    // The card has been seen to work, so an operator that fails now is no reason not to open it.
    const problem = await problemWith(card, unit, probe).catch(
      (error) => `a probe kernel could not be checked: ${messageOf(error)}`,
    );
    if (problem) setbacks.push({ reason: `${subject} run op by op, because ${problem}`, affects });
  }
  return { unit, setbacks };
}

async function problemWith(card: Card, unit: VectorUnit, probe: Probe): Promise<string | undefined> {
  // Enough for every core to reuse both of its buffers.
  const { group, scalars } = trace(probe, 3 * unit.cores * TILE + TAIL);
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

function trace(probe: Probe, length: number): { group: Group; scalars: Numeric[] } {
  const shape = [length];
  const nodes: Node[] = [];
  const constants = new Map<Value, Numeric>();
  const formula = traceFormula("probe", ["float32", "float32"], ([x, y]) => probe(x, y));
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
