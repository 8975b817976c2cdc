// The workflow's steps, as a worker runs them.
import { type ErrorCode, OpfuseError } from "@opfuse/core";
import { ApplicationFailure, Context } from "@temporalio/activity";
import type { Job, Jobs } from "./job.js";
import { JobFolder } from "./job-folder.js";
import { pack, unpack } from "./payload.js";
import type { Activities, Output } from "./protocol.js";
import type { Root } from "./root.js";

export const HEARTBEAT_MILLISECONDS = 1000;

/** Another worker, or a later attempt, may do better. */
const PASSING_FAULTS: readonly ErrorCode[] = ["BACKEND_UNAVAILABLE", "OUT_OF_MEMORY", "DISPOSED", "DEVICE"];

const PLAN = "plan";
const summaryName = (level: number, task: number): string => `summary-${level}-${task}`;
const stateName = (level: number, task: number): string => `state-${level}-${task}`;
const rowsName = (task: number, batch: number): string => `rows-${task}-${batch}`;

interface Running {
  readonly folder: JobFolder;
  readonly signal: AbortSignal;
}

/** At a task's start, as merged for the levels below `level`. After the last task, it is the job's last. */
const stateBefore = async (job: Job, folder: JobFolder, level: number, task: number): Promise<Uint8Array> =>
  level === 0 ? job.start : folder.read(stateName(level - 1, task));

export function activitiesOf(jobs: Jobs, root: Root): Activities {
  let latest: { readonly path: string; readonly job: Job } | undefined;

  async function jobIn(folder: JobFolder): Promise<Job> {
    if (latest?.path === folder.path) return latest.job;
    const job = await jobs.open(String(await folder.read(PLAN)), root);
    latest = { path: folder.path, job };
    return job;
  }

  async function attempt<T>(output: Output, run: (running: Running) => Promise<T>): Promise<T> {
    const context = Context.current();
    const beating = setInterval(() => context.heartbeat(), HEARTBEAT_MILLISECONDS);
    try {
      const folder = await JobFolder.of(root, context.info.workflowExecution?.runId as string, output);
      return await run({ folder, signal: context.cancellationSignal });
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      if (!(error instanceof OpfuseError)) throw error;
      const { message, code } = error;
      throw ApplicationFailure.create({
        message,
        details: [code],
        nonRetryable: !PASSING_FAULTS.includes(code),
      });
    } finally {
      clearInterval(beating);
    }
  }

  return {
    plan: (output, request) =>
      attempt(output, async ({ folder, signal }) => {
        await folder.create();
        await folder.write(PLAN, await jobs.plan(unpack(request), root, signal));
        const { parts, levels, hasRows } = await jobIn(folder);
        return { parts, levels, hasRows };
      }),

    summarise: (output, level, task) =>
      attempt(output, async ({ folder, signal }) => {
        const job = await jobIn(folder);
        const start = await stateBefore(job, folder, level, task.index);
        await folder.write(summaryName(level, task.index), await job.summarise(level, start, task, signal));
      }),

    merge: (output, level, tasks) =>
      attempt(output, async ({ folder }) => {
        const job = await jobIn(folder);
        let state = job.start;
        for (let task = 0; task <= tasks; task++) {
          await folder.write(stateName(level, task), state);
          if (task < tasks)
            state = await job.merge(level, state, await folder.read(summaryName(level, task)));
        }
      }),

    computeRows: (output, task) =>
      attempt(output, async ({ folder, signal }) => {
        const job = await jobIn(folder);
        const start = await stateBefore(job, folder, job.levels, task.index);
        let batches = 0;
        for await (const rows of job.rows(start, task, signal))
          await folder.write(rowsName(task.index, batches++), rows);
        return batches;
      }),

    finish: (output, tasks, batches) =>
      attempt(output, async ({ folder, signal }) => {
        async function* rows(): AsyncGenerator<Uint8Array> {
          for (const [task, count] of batches.entries())
            for (let batch = 0; batch < count; batch++) yield folder.read(rowsName(task, batch));
        }
        const job = await jobIn(folder);
        const end = await stateBefore(job, folder, job.levels, tasks);
        return pack(await folder.withOutput((path) => job.finish(end, rows(), path, signal)));
      }),

    cleanUp: (output) => attempt(output, ({ folder }) => folder.remove()),
  };
}
