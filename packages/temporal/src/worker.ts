import { fileURLToPath } from "node:url";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { activitiesOf, HEARTBEAT_MILLISECONDS } from "./activities.js";
import { connect, unreachable } from "./connection.js";
import type { Jobs } from "./job.js";
import { TASK_QUEUE } from "./protocol.js";
import { Root } from "./root.js";

export interface WorkerOptions {
  readonly address: string;
  readonly root: string;
  /** Stops the worker. Its running tasks go to another. */
  readonly signal: AbortSignal;
  onReady(root: string): void;
}

export async function serve(
  jobs: Jobs,
  { address, signal, onReady, ...options }: WorkerOptions,
): Promise<void> {
  const root = await Root.open(options.root);
  Runtime.install({ logger: new DefaultLogger("ERROR"), shutdownSignals: [] });
  const { connection, namespace } = await connect(address, (settings) => NativeConnection.connect(settings));
  try {
    const worker = await Worker.create({
      connection,
      namespace,
      taskQueue: TASK_QUEUE,
      workflowBundle: { codePath: fileURLToPath(new URL("../dist/workflow.bundle.txt", import.meta.url)) },
      activities: activitiesOf(jobs, root),
      // One task has all the cores while the other waits for files or for the server.
      maxConcurrentActivityTaskExecutions: 2,
      // A task hears of a cancellation only in the answer to a heartbeat.
      maxHeartbeatThrottleInterval: HEARTBEAT_MILLISECONDS,
    }).catch((cause: unknown) => Promise.reject(unreachable(address, cause)));
    await worker.runUntil(async () => {
      onReady(root.path);
      if (!signal.aborted) await new Promise((stop) => signal.addEventListener("abort", stop));
    });
  } finally {
    await connection.close();
  }
}
