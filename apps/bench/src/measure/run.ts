// Runs tasks, one row at a time, into a report.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import type { JobRow, Report, Row, WorkloadRow } from "../report/report.js";
import { isWorthRunning, VARIANTS } from "../tasks/workloads.js";
import { Bench, type Cells } from "./bench.js";
import { type Contender, pythonPeer, type Settings } from "./contenders.js";
import { MEASURES, type Section } from "./modes.js";
import type { FormulaTask } from "./protocol.js";
import type { Pace } from "./timing.js";

export type RunSettings = Omit<Settings, "folder">;

export function withFolder(settings: RunSettings): Settings {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  // A signal's default action would skip the exit handlers, and leave stopped processes behind.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
  return { ...settings, folder };
}

export const announce = (what: string): void =>
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${what}`);

export function reportOf<R extends Row>(contenders: Report["contenders"], rows: R[]): Report<R> {
  return {
    machine: `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}`,
    command: ["npm run bench --", ...process.argv.slice(2)].join(" "),
    contenders,
    rows,
  };
}

export async function runSections(
  sections: readonly Section[],
  contenders: readonly Contender[],
  settings: RunSettings,
  pace?: Pace,
): Promise<Report<WorkloadRow>> {
  using bench = new Bench(withFolder(settings), pace);
  const rows: WorkloadRow[] = [];
  for (const { mode, variants, workloads, contenders: names } of sections) {
    const entered = contenders.filter(({ name }) => names.includes(name));
    for (const variant of variants) {
      for (const workload of workloads.filter((name) => isWorthRunning(name, VARIANTS[variant]))) {
        announce(`${mode}, ${variant}, ${workload}`);
        const task = { ...VARIANTS[variant], workload, queued: mode === "queued" };
        const cells = await bench[MEASURES[mode]](task, entered);
        rows.push({ label: `${workload}, ${variant}`, mode, variant, workload, cells });
      }
    }
  }
  return reportOf(bench.entrants, rows);
}

/** A job, and who runs it. */
export interface Heat<Job extends FormulaTask> {
  readonly job: Job;
  readonly label: string;
  readonly contenders: readonly Contender[];
  /** The Python peer whose result the others must match. */
  readonly referee: string;
}

/** The samples of two passes together. A contender that has none in either has none at all. */
export function pooled(earlier: Cells, later: Cells): Cells {
  const cells = { ...earlier, ...later };
  for (const [name, before] of Object.entries(earlier)) {
    const after = later[name];
    if (!("samples" in before)) cells[name] = before;
    else if (after && "samples" in after)
      cells[name] = { ...after, samples: [...before.samples, ...after.samples] };
  }
  return cells;
}

/** A job that comes several times has one row. */
export async function runHeats<Job extends FormulaTask>(
  heats: Iterable<Heat<Job>>,
  settings: RunSettings,
  pace: Pace,
): Promise<Report<JobRow<Job>>> {
  using bench = new Bench(withFolder(settings), pace);
  const rows = new Map<Job, JobRow<Job>>();
  for (const { job, label, contenders, referee } of heats) {
    announce(label);
    const cells = await bench.time(job, contenders, pythonPeer(referee));
    rows.set(job, { job, label, cells: pooled(rows.get(job)?.cells ?? {}, cells) });
  }
  return reportOf(bench.entrants, [...rows.values()]);
}

/** Checks without timing, which fills the contenders' disk caches. Compilers use one core, so each core takes jobs. */
export async function warmHeats(heats: readonly Heat<FormulaTask>[], settings: RunSettings): Promise<Report> {
  const [shared, waiting] = [withFolder(settings), heats.values()];
  const rows: Row[] = [];
  const entrants = await Promise.all(
    Array.from({ length: settings.threads }, async () => {
      using bench = new Bench(shared);
      for (const { job, label, contenders, referee } of waiting) {
        announce(label);
        rows.push({ label, cells: await bench.check(job, contenders, pythonPeer(referee)) });
      }
      return bench.entrants;
    }),
  );
  return reportOf(Object.assign({}, ...entrants), rows);
}
