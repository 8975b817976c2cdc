// Every short row length, to show that no choice of layout leaves a cliff between one length and the next.
import type { Shape } from "opfuse";
import { countIn, namesIn, numbersIn } from "../flags.js";
import { ours } from "../measure/contenders.js";
import type { FormulaTask } from "../measure/protocol.js";
import { type Curve, plotCurves } from "../report/curves.js";
import { type Column, formatVerdict, notes, table, unique } from "../report/markdown.js";
import { figureOf, formatNumber, type JobRow, type Report } from "../report/report.js";
import type { JobSuite } from "./suite.js";

interface RowJob extends FormulaTask {
  readonly inputs: { readonly a: Shape; readonly b?: Shape };
}

const ENGINE = "cpu:native";
const FORMULAS: Readonly<Record<string, string>> = {
  sum: "sum(a, 1)",
  cumsum: "cumsum(a, 1)",
  product: "a * b",
  logsumexp: "logsumexp(a, 1)",
};
const [LENGTHS, ELEMENTS, FIRST_JUDGED, MOST_STEP] = ["1-130", 2 ** 22, 4, 2];

/** Nanoseconds an element against the length of the rows, for each formula. */
function curvesOf({ rows }: Report<JobRow<RowJob>>): Curve[] {
  return unique(rows.map(({ job }) => job.formula)).map((formula) => ({
    title: formula,
    points: rows
      .filter(({ job }) => job.formula === formula)
      .map((row) => {
        const [count, length] = row.job.inputs.a;
        return { x: length, y: (figureOf(row, ENGINE) * 1e6) / (count * length) };
      }),
  }));
}

/** The largest ratio, either way, between the costs of two lengths that are one apart. */
export function worstStep({ points }: Curve): { ratio: number; between: string } {
  const steps = points.flatMap(({ x, y }) => {
    const next = points.find((point) => point.x === x + 1);
    return next && x >= FIRST_JUDGED
      ? [{ ratio: Math.max(y / next.y, next.y / y), between: `${x} and ${x + 1}` }]
      : [];
  });
  // A length that failed has no cost, and sorts first.
  const [worst] = steps.sort((a, b) => (b.ratio || Infinity) - (a.ratio || Infinity));
  return worst ?? { ratio: Number.NaN, between: "-" };
}

const SHOWN_LENGTHS = [1, 2, 3, 4, 8, 16, 31, 32, 33, 64, 128];

export const rowLengths: JobSuite<RowJob> = {
  summary: `${ENGINE}'s time for an element, at every short row length`,
  flags: {
    "--jobs LIST": Object.keys(FORMULAS).join(", "),
    "--lengths LIST": `default: ${LENGTHS}`,
    "--elements N": `about how many each job has (default: ${ELEMENTS})`,
  },
  budgetMs: 50,
  passes: 3,
  heats(flags) {
    const names = namesIn("jobs", flags.jobs, Object.keys(FORMULAS)) ?? Object.keys(FORMULAS);
    const lengths = numbersIn("lengths", flags.lengths ?? LENGTHS) as number[];
    const elements = countIn("elements", flags.elements) ?? ELEMENTS;
    return names.flatMap((name) =>
      lengths.map((length) => {
        const a = [Math.ceil(elements / length), length];
        const inputs = name === "product" ? { a, b: [length] } : { a };
        return {
          job: { name, formula: FORMULAS[name], inputs, dtype: "float32" },
          label: `${name}, rows of ${length}`,
          contenders: [ours(ENGINE)[0]],
          referee: "torch",
        };
      }),
    );
  },
  render(report) {
    const curves = curvesOf(report);
    const costs = curves[0].points.flatMap(({ x }, at): Column<Curve>[] =>
      SHOWN_LENGTHS.includes(x) ? [[String(x), ({ points }) => formatNumber(points[at].y)]] : [],
    );
    const steps: Column<Curve>[] = [
      [
        `Worst step from ${FIRST_JUDGED} up`,
        (curve) => formatVerdict(worstStep(curve).ratio, "at most", MOST_STEP),
      ],
      ["Between", (curve) => worstStep(curve).between],
    ];
    return [
      `### Row lengths on ${ENGINE}, float32, resident, median ns an element`,
      table(curves, [["Graph", ({ title }) => `\`${title}\``]], [...costs, ...steps]),
      notes(report),
    ].join("\n\n");
  },
  chart: (report) =>
    plotCurves(
      `Median ns an element on ${ENGINE}, float32, against the length of the rows. Lower is faster.`,
      curvesOf(report),
    ),
};
