import { OpfuseError } from "@opfuse/core";
import { show } from "@opfuse/core/internal";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";

export interface DoctorFlags extends BackendFlags {
  readonly conformance?: boolean;
  readonly filter?: string;
}

interface Finding {
  readonly opens: boolean;
  /** What opened, such as `cpu:native` for `cpu`. */
  readonly engine?: string;
  readonly software?: boolean;
  /** The device, or why it did not open. */
  readonly detail: string;
  readonly notes: readonly string[];
}

async function probe(context: Context, backend: string | undefined): Promise<Finding> {
  try {
    return await withExecutor(context, { backend, fallback: false }, ({ backend: info }) => {
      const { name, description, software, notes } = info;
      return { opens: true, engine: name, software, detail: description, notes };
    });
  } catch (error) {
    if (!(error instanceof OpfuseError && error.code === "BACKEND_UNAVAILABLE")) throw error;
    return { opens: false, detail: error.message.replace(`${backend} did not open: `, ""), notes: [] };
  }
}

async function survey(context: Context, { backend }: DoctorFlags): Promise<Report> {
  const { backendNames, version } = context.host;
  const engines = backendNames.filter((name) => !backendNames.some((other) => other.startsWith(`${name}:`)));
  const backends: (Finding & { name: string })[] = [];
  for (const name of backend?.split(",") ?? engines) backends.push({ name, ...(await probe(context, name)) });
  const chosen = await probe(context, backend);

  const width = Math.max(...backends.map(({ name }) => name.length));
  const lines = backends.map(({ name, opens, software, detail, notes }) => {
    const lead = `${opens ? "ok" : "no"}  ${name.padEnd(width)}  `;
    const details = [
      detail,
      ...(software ? ["emulated in software, so its timings say nothing of hardware"] : []),
      ...notes,
    ];
    return lead + details.join("\n").replaceAll("\n", `\n${" ".repeat(lead.length)}`);
  });
  const platform = `Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  const verdict = chosen.opens
    ? `Formulas will run on ${chosen.engine}.`
    : `Formulas cannot run: ${chosen.detail}`;
  return {
    text: [`opfuse ${version} on ${platform}`, ...lines, verdict].join("\n"),
    json: { version, platform, backends, chosen: chosen.engine ?? null },
    failed: !chosen.opens,
  };
}

async function conform(context: Context, { backend, filter = "" }: DoctorFlags): Promise<Report> {
  const { conformanceCases, runConformance } = await import("@opfuse/conformance");
  const wanted = (name: string): boolean => name.includes(filter);
  const total = conformanceCases.filter(({ name }) => wanted(name)).length;
  if (total === 0)
    throw new OpfuseError(
      "CONFIG",
      `no case has ${show(filter)} in its name. Filter by an op, such as cummax.`,
    );

  return withExecutor(context, { backend, fallback: false }, async (executor) => {
    context.progress.begin(`Checking ${executor.backend.name} on ${total} cases`);
    let done = 0;
    const onResult = (): void => context.progress.advance(++done / total);
    const report = await runConformance(executor, { filter: wanted, onResult });
    return { text: String(report), json: report, failed: report.failed.length > 0 };
  });
}

export const doctor = (context: Context, flags: DoctorFlags): Promise<Report> =>
  flags.conformance ? conform(context, flags) : survey(context, flags);
