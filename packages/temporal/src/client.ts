import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { type ErrorCode, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import {
  ApplicationFailure,
  Client,
  Connection,
  WorkflowFailedError,
  type WorkflowHandle,
} from "@temporalio/client";
import { connect, unreachable } from "./connection.js";
import { pack, unpack } from "./payload.js";
import { type Output, type Packed, PROGRESS_QUERY, TASK_QUEUE, WORKFLOW } from "./protocol.js";

const PROGRESS_MILLISECONDS = 1000;
/** How long a cancelled job is given to remove its files, which it does anyway once a worker is there. */
const CANCEL_MILLISECONDS = 5000;

type Handle = WorkflowHandle<(output: Output, request: Packed) => Promise<Packed>>;

export interface SubmitOptions {
  readonly address: string;
  readonly output: string | undefined;
  /** Cancels the job. */
  readonly signal: AbortSignal;
  /** The job will wait until a worker starts. */
  onNoWorker(): void;
  onProgress(fraction: number): void;
}

/** Runs a job, and gives its report. */
export async function submit(request: string, options: SubmitOptions): Promise<string> {
  const { address, output = null, signal, onNoWorker, onProgress } = options;
  const { connection, namespace } = await connect(address, (settings) => Connection.connect(settings));
  const ended = new AbortController();
  // Temporal's client leaves a listener on it for each call.
  setMaxListeners(0, ended.signal);
  try {
    const { pollers } = await connection.workflowService.describeTaskQueue({
      namespace,
      taskQueue: { name: TASK_QUEUE },
    });
    if (!pollers?.length) onNoWorker();
    signal.throwIfAborted();
    const handle: Handle = await new Client({ connection, namespace }).workflow.start(WORKFLOW, {
      args: [output, pack(request)],
      taskQueue: TASK_QUEUE,
      workflowId: `opfuse-${randomUUID()}`,
      // Long enough to replay the longest history. A worker that dies in a workflow's step costs this much.
      workflowTaskTimeout: "30 seconds",
    });
    return await connection.withAbortSignal(ended.signal, () => {
      void watch(handle, onProgress, ended.signal);
      return reportOf(handle, signal);
    });
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof WorkflowFailedError ? failureOf(error) : unreachable(address, error);
  } finally {
    ended.abort();
    await connection.close();
  }
}

async function reportOf(handle: Handle, signal: AbortSignal): Promise<string> {
  const result = handle.result();
  if (!signal.aborted) {
    const aborted = new Promise<undefined>((stop) => signal.addEventListener("abort", () => stop(undefined)));
    const report = await Promise.race([result, aborted]);
    if (report) return unpack(report);
  }
  const settled = Promise.allSettled([result]);
  await handle.cancel();
  await Promise.race([settled, delay(CANCEL_MILLISECONDS, undefined, { ref: false })]);
  throw signal.reason;
}

async function watch(
  handle: Handle,
  onProgress: (fraction: number) => void,
  ended: AbortSignal,
): Promise<void> {
  while (!ended.aborted) {
    // Only a worker can answer, and there may be none just now.
    await handle.query<number>(PROGRESS_QUERY).then(onProgress, () => {});
    await delay(PROGRESS_MILLISECONDS, undefined, { ref: false });
  }
}

/** A task's own coded error, if it had one. */
function failureOf(failure: Error): OpfuseError {
  if (failure.cause instanceof Error) return failureOf(failure.cause);
  const [code] = failure instanceof ApplicationFailure && failure.details ? failure.details : [];
  return code
    ? new OpfuseError(code as ErrorCode, failure.message)
    : new OpfuseError("DEVICE", `The job failed on its workers: ${messageOf(failure)}`, { cause: failure });
}
