// A job, as passes over its tasks. Temporal runs this in a sandbox, and replays it on another worker if this one dies.
import { CancellationScope, defineQuery, proxyActivities, setHandler } from "@temporalio/workflow";
import { type Activities, type Output, type Packed, PROGRESS_QUERY, type Task } from "./protocol.js";

/** A workflow stalls with more than 2,000 activities pending. */
const TASKS_IN_A_PASS = 1000;
/** Its history ends at 51,200 events, and a task adds up to six. */
const TASKS_IN_A_JOB = 5000;

const activities = proxyActivities<Activities>({
  // A task takes as long as its parts need. It is the heartbeat that shows a dead worker.
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "15 seconds",
  retry: { maximumAttempts: 8 },
});

function tasksOf(parts: number, passes: number): Task[] {
  const length = Math.min(parts, TASKS_IN_A_PASS, Math.ceil(TASKS_IN_A_JOB / passes));
  const boundary = (index: number): number => Math.floor((index * parts) / length);
  return Array.from({ length }, (_, index) => ({ index, first: boundary(index), end: boundary(index + 1) }));
}

async function runPasses(output: Output, request: Packed): Promise<Packed> {
  let progress = 0;
  setHandler(defineQuery<number>(PROGRESS_QUERY), () => progress);
  const { parts, levels, hasRows } = await activities.plan(output, request);
  const passes = levels + Number(hasRows);
  const tasks = tasksOf(parts, passes);
  const pass = <T>(run: (task: Task) => Promise<T>): Promise<T[]> =>
    Promise.all(
      tasks.map(async (task) => {
        const result = await run(task);
        progress += 1 / (passes * tasks.length);
        return result;
      }),
    );

  for (let level = 0; level < levels; level++) {
    await pass((task) => activities.summarise(output, level, task));
    await activities.merge(output, level, tasks.length);
  }
  const batches = hasRows ? await pass((task) => activities.computeRows(output, task)) : [];
  return activities.finish(output, tasks.length, batches);
}

export async function opfuseJob(output: Output, request: Packed): Promise<Packed> {
  const passes = new CancellationScope();
  try {
    return await passes.run(() => runPasses(output, request));
  } finally {
    // One task's failure leaves the others queued.
    passes.cancel();
    await CancellationScope.nonCancellable(() => activities.cleanUp(output));
  }
}
