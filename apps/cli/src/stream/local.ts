// A stream that runs in this process.
import type { OpfuseError } from "@opfuse/core";
import { type BackendFlags, type Context, type Report, withExecutor } from "../host.js";
import { interruptibly, type OutputFlags } from "../output.js";
import type { Request } from "../query.js";
import { reportRun } from "../run-report.js";
import { bytesOf } from "./batches.js";
import { Job, type Warnings } from "./job.js";
import { planStream } from "./plan.js";
import { isRefusal } from "./refusal.js";
import { collect } from "./results.js";

/** Gives the reason instead of a report, if the run cannot stream. */
export function runStreamed(
  context: Context,
  request: Request,
  flags: BackendFlags & OutputFlags,
): Promise<Report | OpfuseError> {
  const { progress } = context;
  const { out, labelled } = flags;
  return withExecutor(context, flags, async (executor) => {
    const began = performance.now();
    let job: Job;
    try {
      job = await Job.open(await planStream({ ...request, out, labelled }, context), executor, context);
    } catch (error) {
      if (isRefusal(error)) return error;
      throw error;
    }
    const { parts, warnings: planned } = job.plan;
    planned.forEach(context.warn);
    const warnings: Warnings = new Map();
    progress.begin(`Streaming on ${executor.backend.name}`, bytesOf(parts));
    const collected = await interruptibly((signal) => {
      const settings = { signal, onProgress: progress.advance };
      return collect(job, job.run(job.partitions.start, parts, warnings, settings), out, signal);
    }).finally(() => [...warnings.values()].forEach(context.warn));
    collected.warnings.forEach(context.warn);
    return reportRun({ ...collected, milliseconds: performance.now() - began });
  });
}
