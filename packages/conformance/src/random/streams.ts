// Pushes the rows of random graphs in batches, and holds each step that streams to the reference over all the rows.
import { reference } from "@opfuse/backend-reference";
import type { HostTensor, Tensor } from "@opfuse/core";
import { messageOf, sameShape, show, sizeOf } from "@opfuse/core/internal";
import { createExecutor, type Executor } from "@opfuse/executor";
import { concat } from "@opfuse/ops";
import { hasCode } from "../case.js";
import { Mismatch, readerOf, tensorOf } from "../compare.js";
import { build, inputsOf, mapParts, type Parts } from "../expression.js";
import { type Coverage, checkStep, forRandomGraphs, named, type RandomGraphOptions } from "./checks.js";
import { Dice } from "./dice.js";
import type { RandomGraph, Step } from "./graph.js";

const MOST_CUTS = 5;

/** Whether a result comes with each batch's rows, or sums up the rows so far. */
type Output = "rows" | "summary";

function rowsOf(x: HostTensor, start: number, stop: number): HostTensor {
  const [{ dtype, shape }, read] = [x, readerOf(x)];
  const first = start * sizeOf(shape.slice(1));
  return tensorOf({ dtype, shape: shape.with(0, stop - start), at: (index) => read(first + index) });
}

/** Some steps of a graph, as a function to stream. What other steps would compute is given to it. */
class Excerpt {
  /** What is pushed. The other operands are closed over. */
  readonly pushed: Parts<HostTensor>;

  constructor(
    private readonly steps: ReadonlyMap<Step, Output>,
    private readonly whole: Parts<HostTensor>,
    rows: number,
  ) {
    const computed = [...steps].flatMap(([{ names }, output]) =>
      output === "rows" ? Object.values(names) : [],
    );
    const read = inputsOf([...steps.keys()].map(({ call }) => call));
    const given = read.filter((name) => whole[name].shape[0] === rows && !computed.includes(name));
    this.pushed = Object.fromEntries(given.map((name) => [name, whole[name]]));
  }

  readonly apply = (batch: Parts<Tensor>): Parts<Tensor> => {
    const [operands, results]: Record<string, Tensor>[] = [{ ...this.whole, ...batch }, {}];
    for (const [{ call, names }, output] of this.steps) {
      for (const [part, value] of Object.entries(build(call, operands))) {
        results[names[part]] = value;
        if (output === "rows") operands[names[part]] = value;
      }
    }
    return results;
  };

  batch(start: number, stop: number): Parts<HostTensor> {
    return mapParts(this.pushed, (x) => rowsOf(x, start, stop));
  }
}

/** Nothing, if the step needs later rows, names their number, or moves them off the first axis. */
async function outputOf(
  step: Step,
  whole: Parts<HostTensor>,
  rows: number,
  oracle: Executor,
): Promise<Output | undefined> {
  const alone = new Excerpt(new Map([[step, "summary"]]), whole, rows);
  if (Object.keys(alone.pushed).length === 0) return undefined;
  const stream = oracle.stream(alone.apply);
  try {
    const [[name, { shape }]] = Object.entries(await stream.push(alone.batch(0, 0)));
    if (sameShape(shape, whole[name].shape)) return "summary";
    return shape[0] === 0 && sameShape(shape.with(0, rows), whole[name].shape) ? "rows" : undefined;
  } catch (error) {
    if (hasCode(error, "UNSUPPORTED") || hasCode(error, "SHAPE")) return undefined;
    throw error;
  } finally {
    await stream.dispose();
  }
}

/** After some batches it saves the state, and resumes from that. */
async function pushAll(
  executor: Executor,
  excerpt: Excerpt,
  cuts: readonly number[],
  dice: Dice,
): Promise<Parts<HostTensor>[]> {
  const results: Parts<HostTensor>[] = [];
  let stream = executor.stream(excerpt.apply);
  try {
    for (const [index, stop] of cuts.entries()) {
      results.push(await stream.push(excerpt.batch(cuts[index - 1] ?? 0, stop)));
      if (!dice.chance(0.2)) continue;
      const state = await stream.save();
      await stream.dispose();
      stream = executor.stream(excerpt.apply, { state });
    }
    return results;
  } finally {
    await stream.dispose();
  }
}

async function checkGraph(
  executor: Executor,
  oracle: Executor,
  graph: RandomGraph,
  dice: Dice,
): Promise<Step[]> {
  const [rows] = graph.inputs.x0.shape;
  if (!rows || Object.values(graph.values).some(({ shape }) => sizeOf(shape) === 0)) return [];
  const whole = { ...graph.inputs, ...(await oracle.evaluate(named(graph, graph.results))) };
  const steps = new Map<Step, Output>();
  for (const step of graph.steps) {
    const output = await outputOf(step, whole, rows, oracle);
    if (output) steps.set(step, output);
  }
  if (steps.size === 0) return [];

  const someCut = (): number => dice.pick([1, rows - 1, dice.below(rows), dice.below(rows)]);
  const cuts = [...Array.from({ length: 1 + dice.below(MOST_CUTS) }, someCut), rows].sort((a, b) => a - b);
  try {
    const batches = await pushAll(executor, new Excerpt(steps, whole, rows), cuts, dice);
    const operands: Record<string, HostTensor> = { ...whole };
    for (const [step, output] of steps) {
      const parts = Object.values(step.names).map((name) => {
        const each = batches.map((batch) => batch[name]);
        return [name, output === "rows" ? concat(each, 0) : each[each.length - 1]] as const;
      });
      const results = await oracle.evaluate(Object.fromEntries(parts));
      await checkStep(step, { ...operands, ...results }, executor.backend.accuracy);
      if (output === "rows") Object.assign(operands, results);
    }
  } catch (cause) {
    const streamed = [...steps.keys()].flatMap(({ names }) => Object.values(names));
    throw new Mismatch(`${messageOf(cause)}\nstreaming ${streamed.join(", ")}, cut at ${show(cuts)}`, {
      cause,
    });
  }
  return [...steps.keys()];
}

/** It counts only the steps that streamed. */
export async function checkStreams(executor: Executor, options: RandomGraphOptions): Promise<Coverage> {
  const dice = new Dice(options.seed);
  const oracle = await createExecutor({ backend: reference() });
  try {
    return await forRandomGraphs(executor, { usualDim: 0, ...options }, (graph) =>
      checkGraph(executor, oracle, graph, dice),
    );
  } finally {
    await oracle.dispose();
  }
}
