import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { messageOf } from "@opfuse/core/internal";
import { countIn, type Flags, namesIn } from "./flags.js";
import { type RunSettings, runHeats, warmHeats } from "./measure/run.js";
import { notes } from "./report/markdown.js";
import type { Report } from "./report/report.js";
import { calls } from "./suites/calls.js";
import { core } from "./suites/core.js";
import { drawn, drawnWasm } from "./suites/drawn.js";
import { files } from "./suites/files.js";
import { gradients } from "./suites/gradients.js";
import { large } from "./suites/large.js";
import { named } from "./suites/named.js";
import { order } from "./suites/order.js";
import { rowLengths } from "./suites/rows.js";
import { startup } from "./suites/startup.js";
import type { JobSuite, Suite } from "./suites/suite.js";
import { throughC } from "./suites/through-c.js";
import { ticks } from "./suites/ticks.js";

const SUITES: Readonly<Record<string, Suite | JobSuite>> = {
  core,
  drawn,
  "drawn-wasm": drawnWasm,
  named,
  order,
  gradients,
  rows: rowLengths,
  calls,
  files,
  "through-c": throughC,
  startup,
  large,
  ticks,
};

function flagsOf(suite: Suite | JobSuite): Record<string, string> {
  return {
    ...suite.flags,
    ...("heats" in suite && {
      "--warm": "checks every job and times none, so that a later run finds them compiled",
    }),
    "--reps N": "turns for each contender (default: 2 to 15, fewer for slow ones)",
    "--threads N": "for every contender that has threads (default: all cores)",
    "--vectors NAME": "cpu:native's instruction set (default: the widest)",
    "--compiler NAME": "through-c's compiler (default: cc)",
    "--cflags=FLAGS": "in place of through-c's -march=native, separated by spaces",
    "--python PATH": "has the Python peers (default: $OPFUSE_BENCH_PYTHON, else python3)",
    "--json FILE": "also writes every sample there",
    ...(suite.chart && { "--chart FILE": "also draws a chart there, as SVG" }),
    "--from FILE": "measures nothing, and renders what --json wrote",
    "--help": "shows this",
  };
}

function help(name: string): string {
  const list = (entries: [string, string][]): string =>
    entries.map(([term, meaning]) => `  ${term.padEnd(20)}${meaning}`).join("\n");
  return [
    "Usage: npm run bench -- [suite] [options]",
    "Prints Markdown tables. The default suite is core. Lists are separated by commas.",
    list(Object.entries(SUITES).map(([name, { summary }]) => [name, summary])),
    `Options of ${name}:`,
    list(Object.entries(flagsOf(SUITES[name]))),
  ].join("\n\n");
}

/** A flag that takes no value reads as "true". */
function parseFlags(suite: Suite | JobSuite, args: string[]): Flags {
  const options = Object.keys(flagsOf(suite)).map((usage) => {
    const [name, value] = usage.slice(2).split(/[ =]/);
    return [name, { type: value ? "string" : "boolean" }] as const;
  });
  const { values } = parseArgs({ args, options: Object.fromEntries(options) });
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

function measure(suite: Suite | JobSuite, flags: Flags): Promise<Report> {
  const settings: RunSettings = {
    threads: countIn("threads", flags.threads) ?? availableParallelism(),
    python: flags.python ?? process.env.OPFUSE_BENCH_PYTHON ?? "python3",
    cpu: { instructionSet: namesIn("vectors", flags.vectors, ["avx2", "avx512", "neon"])?.[0] },
    c: { compiler: flags.compiler, compilerFlags: flags.cflags?.split(" ").filter(Boolean) },
  };
  const turns = countIn("reps", flags.reps);
  if ("measure" in suite) return suite.measure(flags, settings, turns);
  const heats = suite.heats(flags);
  if (flags.warm) return warmHeats(heats, settings);
  const passes = Array.from({ length: suite.passes ?? 1 }, () => heats);
  return runHeats(passes.flat(), settings, { turns, budgetMs: suite.budgetMs });
}

async function main(args: string[]): Promise<void> {
  const [name, ...rest] = /^\w/.test(args[0] ?? "") ? args : ["core", ...args];
  if (!Object.hasOwn(SUITES, name))
    throw new Error(`${JSON.stringify(name)} is no suite. Use ${Object.keys(SUITES).join(", ")}.`);
  const suite = SUITES[name];
  const flags = parseFlags(suite, rest);
  if (flags.help) return console.log(help(name));

  const report = flags.from ? JSON.parse(readFileSync(flags.from, "utf8")) : await measure(suite, flags);
  if (flags.json) writeFileSync(flags.json, `${JSON.stringify(report)}\n`);
  console.log(flags.warm ? notes(report) : suite.render(report));
  if (flags.chart && suite.chart) writeFileSync(flags.chart, suite.chart(report));
  if (oursFailed(report)) throw new Error("opfuse failed a workload. The notes above say how.");
}

function oursFailed({ rows, contenders }: Report): boolean {
  const cells = rows.flatMap((row) => Object.entries(row.cells));
  const failed = cells.flatMap(([name, cell]) => ("failure" in cell ? name : []));
  return Object.entries(contenders).some(
    ([name, { role, missing }]) => role === "ours" && (missing || failed.includes(name)),
  );
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
