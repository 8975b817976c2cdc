// Shares a check's graphs among processes, so that it uses every core, and a crash or a hang is a failure with a seed.
import { fork } from "node:child_process";

/** The graphs that one seed draws. */
export const BATCH = 25;
const MOST_FAILURES = 20;
const PATIENCE_MINUTES = 15;

function answerOf(worker, task) {
  return new Promise((resolve) => {
    const settle = (answer) => {
      clearTimeout(timer);
      worker.off("message", settle).off("exit", ended);
      resolve(answer);
    };
    const ended = (code, signal) =>
      settle({ failure: `the process ended with ${signal ?? `exit code ${code}`}` });
    const timer = setTimeout(settle, PATIENCE_MINUTES * 60_000, {
      failure: `no answer in ${PATIENCE_MINUTES} minutes`,
    });
    worker.on("message", settle).on("exit", ended).send(task);
  });
}

/** A batch that fails counts for nothing. No batch starts after `minutes`. */
export async function runInBatches({ check, config, options }, { processes, minutes }, onFailure) {
  const deadline = Date.now() + minutes * 60_000;
  const totals = { graphs: 0, failures: 0, batches: 0, coverage: new Map() };
  const hasMore = () =>
    totals.batches * BATCH < options.runs && totals.failures < MOST_FAILURES && Date.now() < deadline;

  async function work() {
    let worker;
    while (hasMore()) {
      const index = totals.batches++;
      const batch = {
        ...options,
        seed: options.seed + index,
        runs: Math.min(BATCH, options.runs - index * BATCH),
      };
      worker ??= fork(new URL("worker.mjs", import.meta.url));
      const { failure, coverage } = await answerOf(worker, { check, config, options: batch });
      if (failure === undefined) {
        totals.graphs += batch.runs;
        for (const [op, nodes] of coverage) totals.coverage.set(op, (totals.coverage.get(op) ?? 0) + nodes);
      } else {
        totals.failures++;
        onFailure(failure, batch);
        // Its device may be lost, or its memory damaged.
        worker.kill("SIGKILL");
        worker = undefined;
      }
    }
    if (worker?.connected) worker.disconnect();
  }
  await Promise.all(Array.from({ length: processes }, work));
  return totals;
}
