// `run --temporal` and `worker`: a partitioned stream, handed to the optional package that talks to Temporal.
import { resolve } from "node:path";
import { OpfuseError } from "@opfuse/core";
import type { Jobs } from "@opfuse/temporal/internal";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import { interruptibly, type OutputFlags } from "./output.js";
import { Progress } from "./progress.js";
import type { Request } from "./query.js";
import { type Finish, PartitionedJob, planPartitioned } from "./stream/partitioned.js";
import type { StreamRequest } from "./stream/plan.js";

export interface WorkerFlags extends BackendFlags {
  readonly temporal: string;
  readonly root: string;
}

const loadTemporal = (): Promise<typeof import("@opfuse/temporal/internal")> =>
  import("@opfuse/temporal/internal").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const message =
      "--temporal needs a package that opfuse does not bring. Run: npm install @opfuse/temporal";
    throw new OpfuseError("BACKEND_UNAVAILABLE", message, { cause });
  });

export async function runOnWorkers(
  { host, progress, warn }: Context,
  request: Request,
  address: string,
  { out, labelled, backend, fallback, fuse }: BackendFlags & OutputFlags,
): Promise<Report> {
  const { submit } = await loadTemporal();
  if ((backend ?? fallback ?? fuse) !== undefined)
    warn("Each worker chooses its own backend. Give --backend, --fallback and --no-fuse to opfuse worker.");
  // The workers share this machine's files, but not its working directory.
  const inputs = request.inputs.map((input) => ({
    ...input,
    files: input.files.map((path) => resolve(path)),
  }));
  const job: StreamRequest = { ...request, inputs, out, labelled };

  progress.begin(`Running on the workers of ${address}`);
  const finish = await interruptibly((signal) =>
    submit(JSON.stringify(job), {
      address,
      output: out === undefined ? undefined : resolve(out),
      signal,
      onNoWorker: () =>
        host.stderr.write(`\rWaiting for a worker. Start one with: opfuse worker --temporal ${address}\n`),
      onProgress: progress.advance,
    }),
  );
  const { warnings, ...report }: Finish = JSON.parse(finish);
  for (const warning of warnings) warn(warning);
  return report;
}

/** Takes tasks until a signal ends the process. */
export async function work(context: Context, flags: WorkerFlags): Promise<Report> {
  const { serve } = await loadTemporal();
  const { host, progress } = context;
  const unattended = { ...context, progress: new Progress() };
  await interruptibly((signal) =>
    withExecutor(context, flags, (executor) => {
      progress.end();
      const jobs: Jobs = {
        plan: (request, root, signal) =>
          planPartitioned(request, (path) => root.confine(path), unattended, signal),
        open: (plan, root) => PartitionedJob.open(plan, (path) => root.confine(path), executor, unattended),
      };
      return serve(jobs, {
        address: flags.temporal,
        root: flags.root,
        signal,
        onReady: (root) =>
          host.stderr.write(`Taking tasks from ${flags.temporal}, on ${executor.backend.name}, in ${root}\n`),
      });
    }),
  );
  return { text: "Stopped.", json: {} };
}
