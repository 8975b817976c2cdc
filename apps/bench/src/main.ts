import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { messageOf } from "@opfuse/core/internal";
import { renderChart } from "./chart.js";
import { CONTENDERS } from "./contenders.js";
import { namesIn } from "./flags.js";
import { CPU_MODES, selectSections } from "./modes.js";
import type { Report } from "./report.js";
import { runSections } from "./run.js";
import { renderTables } from "./tables.js";
import { judge } from "./targets.js";
import { VARIANT_NAMES, WORKLOAD_NAMES } from "./workloads.js";

const CHOICES = {
  modes: CPU_MODES,
  variants: VARIANT_NAMES,
  workloads: WORKLOAD_NAMES,
  contenders: CONTENDERS.map(({ name }) => name),
};

const HELP = `Usage: npm run bench -- [options]

Prints Markdown tables. With no options it measures the resident headline. Lists are separated by commas.

  --all               every mode and variant
  --modes LIST        ${CHOICES.modes.join(", ")}
  --variants LIST     ${CHOICES.variants.join(", ")}
  --workloads LIST    ${CHOICES.workloads.join(", ")}
  --contenders LIST   ${CHOICES.contenders.join(", ")}
  --reps N            turns for each contender (default: 3 to 15, fewer for slow ones)
  --threads N         for every contender that has threads (default: all cores)
  --compiler NAME     cpu:native's C compiler
  --cflags=FLAGS      in place of cpu:native's -march=native, separated by spaces
  --python PATH       has the Python peers (default: $OPFUSE_BENCH_PYTHON, else python3)
  --json FILE         also writes every sample there
  --chart FILE        also draws the headline there, as SVG
  --from FILE         measures nothing, and renders what --json wrote`;

const [flag, text] = [{ type: "boolean" }, { type: "string" }] as const;
const OPTIONS = {
  help: flag,
  all: flag,
  modes: text,
  variants: text,
  workloads: text,
  contenders: text,
  reps: text,
  threads: text,
  compiler: text,
  cflags: text,
  python: text,
  json: text,
  chart: text,
  from: text,
};

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

function countOf(flags: Flags, name: "reps" | "threads"): number | undefined {
  const given = flags[name];
  if (given === undefined) return undefined;
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw new Error(`--${name}: got ${JSON.stringify(given)}. Give a whole number above 0.`);
}

function measure(flags: Flags): Promise<Report> {
  const sections = selectSections({
    modes: namesIn("modes", flags.modes, CHOICES.modes) ?? (flags.all ? CHOICES.modes : ["resident"]),
    everyVariant: flags.all ?? false,
    variants: namesIn("variants", flags.variants, CHOICES.variants),
    workloads: namesIn("workloads", flags.workloads, CHOICES.workloads),
    contenders: namesIn("contenders", flags.contenders, CHOICES.contenders),
  });
  const settings = {
    threads: countOf(flags, "threads") ?? availableParallelism(),
    python: flags.python ?? process.env.OPFUSE_BENCH_PYTHON ?? "python3",
    cpu: { compiler: flags.compiler, compilerFlags: flags.cflags?.split(" ").filter(Boolean) },
  };
  return runSections(sections, CONTENDERS, settings, countOf(flags, "reps"));
}

async function main(flags: Flags): Promise<void> {
  if (flags.help) return console.log(HELP);
  const report: Report = flags.from ? JSON.parse(readFileSync(flags.from, "utf8")) : await measure(flags);
  console.log(renderTables(report, judge(report)));
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify(report)}\n`);
  if (flags.chart) writeFileSync(flags.chart, renderChart(report));

  const cells = report.rows.flatMap((row) => Object.entries(row.cells));
  if (cells.some(([name, cell]) => "failure" in cell && report.contenders[name].role === "ours"))
    throw new Error("opfuse failed a workload. The notes above say how.");
}

try {
  await main(parseArgs({ options: OPTIONS }).values);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
