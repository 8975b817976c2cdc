// Calls that are evaluated together, so that they fuse into a few kernels, and yet pass or fail one by one.
import type { HostTensor, Tensor } from "@opfuse/core";
import type { Executor } from "@opfuse/executor";
import { type ConformanceCase, isSupported } from "./case.js";
import { checkClose, type Expectation } from "./compare.js";
import { toleranceOf } from "./entries.js";
import { build, type Call, type Parts, spell } from "./expression.js";

/** One set of inputs for a batch's calls. */
export interface Trial<C extends Call> {
  inputs(): Parts<HostTensor>;
  expected(call: C, inputs: Parts<HostTensor>): Parts<Expectation> | Promise<Parts<Expectation>>;
}

interface Outcome {
  readonly inputs: Parts<HostTensor>;
  /** A result is removed when its case reads it, so that running a case again evaluates it again. */
  readonly results: Map<Call, Parts<HostTensor> | undefined>;
}

async function evaluateTogether(
  executor: Executor,
  calls: readonly Call[],
  inputs: Parts<HostTensor>,
): Promise<Outcome> {
  const trees = new Map<Call, Parts<Tensor>>(calls.map((call) => [call, build(call, inputs)]));
  const runnable = isSupported(executor, [...trees.values()])
    ? calls
    : calls.filter((call) => isSupported(executor, [trees.get(call) ?? {}]));
  const evaluated = await executor.evaluate(runnable.map((call) => trees.get(call) ?? {}));
  return { inputs, results: new Map(calls.map((call) => [call, evaluated[runnable.indexOf(call)]])) };
}

function trialRunner<C extends Call>(
  calls: readonly C[],
  trial: Trial<C>,
): (executor: Executor, call: C) => Promise<void> {
  const outcomes = new WeakMap<Executor, Outcome>();
  return async (executor, call) => {
    let outcome = outcomes.get(executor);
    if (!outcome?.results.has(call)) outcome = await evaluateTogether(executor, calls, trial.inputs());
    const { inputs, results } = outcome;
    const together = results.get(call);
    results.delete(call);
    if (results.size > 0) outcomes.set(executor, outcome);
    else outcomes.delete(executor);

    // A call that was left out is tried alone, for the error that says why.
    const actual = together ?? (await executor.evaluate(build(call, inputs)));
    for (const [name, expected] of Object.entries(await trial.expected(call, inputs)))
      checkClose(`${call.op} ${name}`, actual[name], expected, toleranceOf(call), executor.backend.accuracy);
  };
}

/** One case for each call, which checks it in every trial. */
export function batchCases<C extends Call>(
  name: string,
  calls: readonly C[],
  trials: readonly Trial<C>[],
): ConformanceCase[] {
  const runners = trials.map((trial) => trialRunner(calls, trial));
  return calls.map((call) => ({
    name: `${spell(call)} on ${name}`,
    async run(executor) {
      for (const run of runners) await run(executor, call);
    },
  }));
}
