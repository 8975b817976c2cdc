// Holds the gradients of random graphs to central differences.
import { type HostTensor, type Tensor, tensor } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import type { Executor } from "@opfuse/executor";
import { grad } from "@opfuse/grad";
import { abs, add, full, lt, mul, sum, where } from "@opfuse/ops";
import { Mismatch } from "../compare.js";
import { build, type Call, mapParts, type Parts } from "../expression.js";
import { type Coverage, forRandomGraphs, type RandomGraphOptions } from "./checks.js";
import { Dice } from "./dice.js";
import type { RandomGraph } from "./graph.js";

const STEP = 2 ** -17;
/** The longer step, in `STEP`s. At a whole ratio, the close and even jumps of a `remainder` would look like a slope. */
const FAR = Math.sqrt(3);
const TOLERANCE = 1e-5;
/** Beside a larger value, a difference would lose the digits of the rest. */
const LARGEST_TERM = 1000;
/** A cast would round the step away, and `detach` is there to make a gradient differ. */
const NOT_DRAWN = /^(cast|detach)$/;

type Point = Parts<Tensor>;

function drawn({ shape }: Tensor, at: () => number): HostTensor {
  return tensor(Float64Array.from({ length: sizeOf(shape) }, at), { shape });
}

const totalOf = (terms: readonly Tensor[]): Tensor =>
  terms.reduce((so, term) => add(so, sum(term)), full([], 0, { dtype: "float64" }));

/** The casts that prepare arguments are drawn all the same, and later steps may read them. */
const unrounded = (call: Call): Call =>
  call.op === "cast" && call.args[1] === "float32" ? { ...call, args: call.args.with(1, "float64") } : call;

/** A weighted sum of the graph's outputs at `point`. It leaves out NaNs, whose cotangents are then zero. */
function objectiveAt(graph: RandomGraph, point: Point): Tensor {
  const values = { ...point };
  for (const { call, names } of graph.steps)
    for (const [part, value] of Object.entries(build(unrounded(call), values))) values[names[part]] = value;
  const dice = new Dice(1);
  const outputs = graph.outputs.map((name) => values[name]).filter(({ dtype }) => dtype === "float64");
  return totalOf(
    outputs.map((y) =>
      mul(
        where(lt(abs(y), LARGEST_TERM), y, 0),
        drawn(y, () => dice.fraction() + 0.5),
      ),
    ),
  );
}

/**
 * Compares the first and second derivatives along a random direction. A graph is `undecided` where differences over
 * two steps disagree, as at a jump, or where 0 × Inf made a NaN, as for the root of `x - x`.
 */
async function compare(executor: Executor, graph: RandomGraph, dice: Dice): Promise<"agreed" | "undecided"> {
  const gaps = dice.pick([0, 0, 0.1]);
  const lowest = dice.pick([-2, 0.1]);
  const origin = mapParts(graph.inputs, (x) =>
    drawn(x, () => (dice.chance(gaps) ? Number.NaN : lowest + 4 * dice.fraction())),
  );
  const direction = mapParts(origin, (x) => drawn(x, () => dice.fraction() - 0.5));
  const slopeOf = (y: Tensor, point: Point): Tensor =>
    totalOf(Object.entries(grad(y, point)).map(([name, gradient]) => mul(gradient, direction[name])));
  async function derivativesAt(steps: number): Promise<number[]> {
    const point = await executor.evaluate(
      mapParts(origin, (x, name) => add(x, mul(direction[name], steps * STEP))),
    );
    const y = objectiveAt(graph, point);
    const slope = slopeOf(y, point);
    const results = await executor.evaluate([y, slope, ...(steps === 0 ? [slopeOf(slope, point)] : [])]);
    return results.map((result) => Number(result.item()));
  }
  const [farBack, back, here, on, farOn] = await Promise.all([-FAR, -1, 0, 1, FAR].map(derivativesAt));

  for (const order of [1, 2]) {
    const [near, far] = [
      (on[order - 1] - back[order - 1]) / (2 * STEP),
      (farOn[order - 1] - farBack[order - 1]) / (2 * FAR * STEP),
    ];
    const bend = (on[order - 1] - 2 * here[order - 1] + back[order - 1]) / STEP;
    const allowed = TOLERANCE * (1 + Math.abs(near) + 1e-4 * Math.abs(here[order - 1]));
    if (
      !(Math.abs(near - far) < allowed / 4 && Math.abs(bend) < 1e4 * allowed && Number.isFinite(here[order]))
    )
      return "undecided";
    if (Math.abs(here[order] - near) > allowed)
      throw new Mismatch(`derivative ${order} is ${here[order]}, and central differences give ${near}`);
  }
  return "agreed";
}

/** It draws only float64 inputs, and counts only the graphs that could be decided. Those must be most of them. */
export async function checkGradients(executor: Executor, options: RandomGraphOptions): Promise<Coverage> {
  const dice = new Dice(options.seed);
  const counts = { agreed: 0, undecided: 0 };
  const without = new RegExp(
    [NOT_DRAWN, options.without ?? []]
      .flat()
      .map(({ source }) => source)
      .join("|"),
  );
  const coverage = await forRandomGraphs(
    executor,
    { ...options, without },
    async (graph) => {
      const outcome = await compare(executor, graph, dice);
      counts[outcome]++;
      return outcome === "agreed" ? graph.steps : [];
    },
    ["float64"],
  );
  if (counts.undecided <= 2 + counts.agreed / 8) return coverage;
  throw new Mismatch(
    `${counts.undecided} graphs had no finite gradient or no steady difference, beside ${counts.agreed} that agreed`,
  );
}
