// A report as Markdown, aligned so that it reads in a terminal too.
import { markdownTable } from "markdown-table";
import type { Role } from "./contenders.js";
import { SIX } from "./modes.js";
import { figureOf, formatNumber, type Mode, type Report, type Row, speedOver } from "./report.js";
import type { Judgement, Verdict } from "./targets.js";
import { describeVariant, VARIANTS } from "./workloads.js";

const HEADINGS: Readonly<Record<Mode, string>> = {
  resident: "Resident, median ms",
  queued: "Resident, many calls queued before one wait, median ms a call",
  "end-to-end": "End to end, median ms",
  overhead: "Call overhead, median µs",
  cold: "First result in a new process, ms",
  scaling: "Scaling with size, median ms",
  memory: "Peak memory over the bytes of inputs and outputs",
};

/** Whose speed is shown over which role's best. */
export type Ratio = readonly [contender: string, role: Role];

const CPU_RATIOS: readonly Ratio[] = [
  ["cpu:native", "Python peer"],
  ["cpu:native", "floor"],
  ["cpu:wasm", "JS library"],
  ["cpu:wasm", "JS loop"],
];

/** A message from elsewhere, kept to one line and out of Markdown's hands. */
const quoted = (text: string): string =>
  `\`${text
    .replace(/[\s`]+/g, " ")
    .trim()
    .slice(0, 300)}\``;

const unique = <T>(items: readonly T[]): T[] => [...new Set(items)];

function table(labels: number, lines: string[][]): string {
  return markdownTable(lines, { align: lines[0].map((_, column) => (column < labels ? "l" : "r")) });
}

function formatCell(row: Row, name: string): string {
  const cell = row.cells[name];
  if (!cell || "lacks" in cell) return "-";
  if ("failure" in cell) return "failed";
  return formatNumber(figureOf(row, name) * (row.mode === "overhead" ? 1000 : 1));
}

function measurements(report: Report, rows: readonly Row[], ratios: readonly Ratio[]): string {
  const variants = unique(rows.map(({ variant }) => variant));
  const labelsOf = (variant: string, workload: string): string[] =>
    variants.length > 1 ? [variant, workload] : [workload];
  const names = unique(rows.flatMap(({ cells }) => Object.keys(cells)));
  const shown = ratios.filter((ratio) => rows.some((row) => speedOver(report, row, ...ratio) > 0));
  const labels = labelsOf("Variant", "Workload");
  const lines = rows.map((row) => [
    ...labelsOf(row.variant, row.workload),
    ...names.map((name) => formatCell(row, name)),
    ...shown
      .map((ratio) => speedOver(report, row, ...ratio))
      .map((it) => (it > 0 ? `${formatNumber(it)}×` : "-")),
  ]);
  const legend = variants.map((variant) => `${variant}: ${describeVariant(VARIANTS[variant])}`).join("; ");
  const header = [...labels, ...names, ...shown.map(([name, role]) => `${name} vs ${role}`)];
  return `### ${HEADINGS[rows[0].mode]}\n\n${legend}.\n\n${table(labels.length, [header, ...lines])}`;
}

function formatVerdict(relation: Judgement["relation"], verdict?: Verdict): string {
  if (!verdict) return "";
  const { value, bound, met } = verdict;
  if (met === undefined) return "not measured";
  const [holds, fails] = relation === "at least" ? "≥<" : "≤>";
  return met ? `${formatNumber(value)} ${holds} ${bound}` : `**${formatNumber(value)} ${fails} ${bound}**`;
}

function targets(judgements: readonly Judgement[]): string {
  const lines = judgements.map(({ what, variant, relation, verdicts }) => [
    what,
    variant,
    ...SIX.map((name) =>
      formatVerdict(
        relation,
        verdicts.find(({ workload }) => workload === name),
      ),
    ),
  ]);
  const count = (met?: boolean): number =>
    judgements.flatMap(({ verdicts }) => verdicts).filter((verdict) => verdict.met === met).length;
  const summary = `${count(true)} met, ${count(false)} missed (in bold), ${count(undefined)} not measured.`;
  return `### Targets\n\n${summary}\n\n${table(2, [["Target", "Variant", ...SIX], ...lines])}`;
}

function notes({ machine, command, contenders, rows }: Report): string {
  const entrants = Object.entries(contenders).flatMap(([name, { description, missing }]) => {
    if (missing) return [`${name} is **missing**: ${quoted(missing)}`];
    return description && !name.includes("/") ? [`${name}: ${description}`] : [];
  });
  const gaps = rows.flatMap(({ variant, workload, cells }) =>
    Object.entries(cells).flatMap(([name, cell]) => {
      if ("failure" in cell)
        return [`${name} **failed** on ${workload}, ${variant}: ${quoted(cell.failure)}`];
      return "lacks" in cell ? [`${name} has gaps: ${cell.lacks}`] : [];
    }),
  );
  const indices = rows.some(
    ({ workload, cells }) =>
      workload === "cummax" && Object.keys(cells).some((name) => name.startsWith("torch")),
  )
    ? ["PyTorch writes int64 indices in both cummax rows. The others write int32, except in cummax-int64."]
    : [];
  const lines = [`${machine}; ${quoted(command)}`, ...entrants, ...indices, ...unique(gaps)];
  return `### Set-up\n\n${lines.map((line) => `- ${line}`).join("\n")}`;
}

export function renderTables(report: Report, judgements: readonly Judgement[], ratios = CPU_RATIOS): string {
  // The headline has more contenders than the other variants, so it gets a table of its own.
  const keyOf = ({ mode, variant }: Row): string => `${mode} ${variant === "headline"}`;
  const tables = unique(report.rows.map(keyOf)).map((key) =>
    measurements(
      report,
      report.rows.filter((row) => keyOf(row) === key),
      ratios,
    ),
  );
  return [...tables, ...(judgements.length > 0 ? [targets(judgements)] : []), notes(report)].join("\n\n");
}
