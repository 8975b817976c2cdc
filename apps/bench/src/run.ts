// Runs sections, one row at a time, into a report.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Bench } from "./bench.js";
import type { Contender, Settings } from "./contenders.js";
import { MEASURES, type Section } from "./modes.js";
import type { Report, Row } from "./report.js";
import { isWorthRunning, VARIANTS } from "./workloads.js";

export async function runSections(
  sections: readonly Section[],
  contenders: readonly Contender[],
  settings: Omit<Settings, "folder">,
  turns?: number,
): Promise<Report> {
  const folder = mkdtempSync(join(tmpdir(), "opfuse-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  // A signal's default action would skip the exit handlers, and leave stopped processes behind.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

  using bench = new Bench({ ...settings, folder }, turns);
  const rows: Row[] = [];
  for (const { mode, variants, workloads, contenders: names } of sections) {
    const entered = contenders.filter(({ name }) => names.includes(name));
    for (const variant of variants) {
      for (const workload of workloads.filter((name) => isWorthRunning(name, VARIANTS[variant]))) {
        console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${mode}, ${variant}, ${workload}`);
        const task = { ...VARIANTS[variant], workload, queued: mode === "queued" };
        const cells = await bench[MEASURES[mode]](task, entered);
        rows.push({ mode, variant, workload, cells });
      }
    }
  }
  return {
    machine: `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}`,
    command: ["npm run bench --", ...process.argv.slice(2)].join(" "),
    contenders: bench.entrants,
    rows,
  };
}
