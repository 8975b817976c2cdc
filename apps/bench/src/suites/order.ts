// Sorting, selection, groups and products: beside the fastest library for each, and at ten times the size.

import { namesIn } from "../flags.js";
import { type Contender, nodeCommand, ours, pythonPeer } from "../measure/contenders.js";
import type { FormulaTask } from "../measure/protocol.js";
import type { Heat } from "../measure/run.js";
import {
  type Column,
  formatVerdict,
  GRAPH,
  INPUTS,
  notes,
  table,
  timeColumns,
  unique,
} from "../report/markdown.js";
import { figureOf, formatNumber, type JobRow, type Report, speedOver } from "../report/report.js";
import { entered, type JobSuite, namesOf } from "./suite.js";

const PARTS = ["peers", "wasm", "scaling"] as const;

interface OrderJob extends FormulaTask {
  /** The first is the referee. */
  readonly peers: readonly string[];
  /** Our speed over the fastest peer's. */
  readonly target?: number;
  readonly part?: (typeof PARTS)[number];
}

type OrderRow = JobRow<OrderJob>;

const [NATIVE, WASM, TYPED_SORT] = ["cpu:native", "cpu:wasm", "Float32Array.sort"] as const;
const CONTENDERS: readonly Contender[] = [
  ours(NATIVE)[0],
  ours(WASM)[0],
  ...["numpy", "numpy.threads", "torch", "bottleneck", "pandas"].map(pythonPeer),
  { name: TYPED_SORT, role: "JS loop", command: () => nodeCommand("typed-sort", {}) },
];

const WASM_TARGET = 4;
/** The scaling check's two sizes, as multiples of the usual one. No cache holds the smaller. */
const SCALES = [0.25, 2.5];
const MOST_GROWTH = 13;
/** In trading days. The peer in peers/python/series.py has the same. */
const MONTH = 21;

/** With `scale` times the elements, or for matmul the operations. */
function jobsAt(scale: number): OrderJob[] {
  const scaled = (size: number): number => Math.round(size * scale);
  const [tickers, days, side] = [2000, scaled(8192), Math.round(1024 * Math.cbrt(scale))];
  const vector = { inputs: { a: [scaled(2 ** 24)] }, dtype: "float32", peers: ["numpy"] } as const;
  const panels = [1, 0].map(
    (timeAxis) =>
      ({
        inputs: { p: timeAxis === 1 ? [tickers, days] : [days, tickers] },
        dtype: "float64",
        prices: true,
        timeAxis,
      }) as const,
  );
  const longTable = {
    ...panels[1],
    prepared: { ids: `arange(${days * tickers}) % ${tickers}` },
    steps: { price: "reshape(p, [-1])" },
    axis: 0,
    peers: ["pandas"],
  };
  return [
    { ...vector, name: "sort", formula: "sort(a, 0).values", target: 0.8 },
    { ...vector, name: "argsort", formula: "argsort(a, 0)", target: 4 },
    {
      name: "topk",
      formula: "topk(a, 50, 1).values",
      inputs: { a: [64, scaled(128_000)] },
      dtype: "float32",
      peers: ["torch"],
      target: 3,
    },
    ...panels.map((panel) => ({
      ...panel,
      name: "quantile",
      formula: `quantile(p, 0.05, ${panel.timeAxis})`,
      axis: panel.timeAxis,
      peers: ["numpy.threads"],
      target: 1.5,
    })),
    ...panels.map((panel) => ({
      ...panel,
      name: "rank",
      formula: `rank(p, ${1 - panel.timeAxis})`,
      axis: 1 - panel.timeAxis,
      peers: ["bottleneck"],
      target: 1,
    })),
    {
      ...longTable,
      name: "drawdown-by",
      formula: `price / cummax(price, 0, { by: { ids, count: ${tickers} } }).values - 1`,
      target: 2,
    },
    {
      ...longTable,
      name: "median-by",
      formula: `median(price, 0, { by: { ids, count: ${tickers} } })`,
    },
    ...["mean", "median"].map((op) => ({
      ...panels[1],
      name: `monthly-${op}`,
      prepared: { ids: `floorDivide(arange(${days}), ${MONTH})` },
      formula: `${op}(p, 0, { by: { ids, count: ${Math.ceil(days / MONTH)} } })`,
      axis: 0,
      peers: ["pandas"],
    })),
    {
      name: "matmul",
      formula: "matmul(a, b)",
      inputs: { a: [side, side], b: [side, side] },
      dtype: "float32",
      peers: ["torch"],
      target: 0.8,
    },
    { ...vector, name: "histogram", formula: "histogram(a, 100, { min: -4, max: 4 })" },
  ];
}

const JOBS = jobsAt(1);

function heatsOf(everyone: readonly Contender[]): Heat<OrderJob>[] {
  const heat = (job: OrderJob, part: OrderJob["part"], names: readonly string[]): Heat<OrderJob> => ({
    job: { ...job, part },
    label: `${job.name} of ${JSON.stringify(Object.values(job.inputs)[0])}, ${part}`,
    contenders: everyone.filter(({ name }) => names.includes(name)),
    referee: job.peers[0],
  });
  const [smaller, larger] = SCALES.map(jobsAt);
  return [
    ...JOBS.map((job) => heat(job, "peers", [NATIVE, ...job.peers])),
    heat(JOBS[0], "wasm", [WASM, TYPED_SORT]),
    ...smaller.flatMap((job, at) => [job, larger[at]].map((each) => heat(each, "scaling", [NATIVE]))),
  ];
}

function raced(report: Report, rows: readonly OrderRow[]): string[] {
  if (rows.length === 0) return [];
  function verdict(row: OrderRow): string {
    if (row.job.part === "wasm")
      return formatVerdict(speedOver(report, row, WASM, "JS loop"), "at least", WASM_TARGET);
    const speed = speedOver(report, row, NATIVE, "Python peer");
    return row.job.target ? formatVerdict(speed, "at least", row.job.target) : formatNumber(speed);
  }
  return [
    "### Order, groups and products, resident, median ms",
    table(rows, [GRAPH, INPUTS], [...timeColumns(rows), ["vs the fastest peer", verdict]]),
  ];
}

function scaling(rows: readonly OrderRow[]): string[] {
  if (rows.length === 0) return [];
  const ms = (row: OrderRow, step: number): number => figureOf(rows[rows.indexOf(row) + step], NATIVE);
  const figures: Column<OrderRow>[] = [
    ["Time", (row) => formatNumber(ms(row, 0))],
    ["At ten times the size", (row) => formatNumber(ms(row, 1))],
    ["Ratio", (row) => formatVerdict(ms(row, 1) / ms(row, 0), "at most", MOST_GROWTH)],
  ];
  const smaller = rows.filter((_, at) => at % 2 === 0);
  return [`### Scaling on ${NATIVE}, median ms`, table(smaller, [GRAPH, INPUTS], figures)];
}

const JOB_NAMES = unique(namesOf(JOBS));

export const order: JobSuite<OrderJob> = {
  summary: "sort, topk, quantile, rank, groups and matmul, each with its target, and at ten times the size",
  flags: {
    "--jobs LIST": JOB_NAMES.join(", "),
    "--parts LIST": PARTS.join(", "),
    "--contenders LIST": namesOf(CONTENDERS).join(", "),
  },
  budgetMs: 300,
  heats(flags) {
    const names = namesIn("jobs", flags.jobs, JOB_NAMES) ?? JOB_NAMES;
    const parts: readonly unknown[] = namesIn("parts", flags.parts, PARTS) ?? PARTS;
    return heatsOf(entered(flags, CONTENDERS)).filter(
      ({ job }) => names.includes(job.name) && parts.includes(job.part),
    );
  },
  render(report) {
    const rowsOf = (isScaling: boolean): OrderRow[] =>
      report.rows.filter(({ job }) => (job.part === "scaling") === isScaling);
    return [...raced(report, rowsOf(false)), ...scaling(rowsOf(true)), notes(report)].join("\n\n");
  },
};
