// What a stage takes from earlier ones instead of computing it again: costly values of each element, which are spilled,
// and values that are the same all along a row, which are computed once for it.
import { type Expr, eagerArgs, reachable, type Stage, type SweepFold } from "@opfuse/codegen/internal";

/** A value of fewer operations than this is quicker to compute than to spill. */
const WORTH_SPILLING = 12;

export interface StagePlan extends Stage {
  /** What it computes for each element and saves, and what it takes from such saves. */
  readonly saves: Expr[];
  readonly recalls: readonly Expr[];
  readonly rowValues: readonly Expr[];
  /** Everything that it computes or reads for each element. */
  readonly computed: ReadonlySet<Expr>;
}

export const isCount = (expr: Expr): boolean =>
  expr.op === "read" && expr.access.kind === "index" && expr.access.count;

export const elementsOf = (folds: readonly SweepFold[]): Expr[] => folds.flatMap(({ element }) => element);

export const rootsOf = ({ stores, reductions }: Pick<Stage, "stores" | "reductions">): Expr[] => [
  ...stores.map(({ value }) => value),
  ...elementsOf(reductions),
];

export const scansByOutcome = ({ scans }: Stage): Map<Expr, SweepFold> =>
  new Map(scans.flatMap((scan) => scan.outcome.map((part) => [part, scan] as const)));

/** Those of `exprs`, which has arguments first, that depend on nothing but numbers, counts and `given`. */
export function constantsAmong(exprs: Iterable<Expr>, given: ReadonlySet<Expr>): Set<Expr> {
  const found = new Set<Expr>();
  for (const expr of exprs) {
    const isDerived =
      expr.op !== "gather" && expr.args.length > 0 && expr.args.every((arg) => found.has(arg));
    if (expr.uniform || isCount(expr) || given.has(expr) || isDerived) found.add(expr);
  }
  return found;
}

export function planStages(stages: readonly Stage[]): StagePlan[] {
  const plans: StagePlan[] = [];
  const outcomes = new Set<Expr>();
  const eager: Set<Expr>[] = [];

  for (const stage of stages) {
    const scanOf = scansByOutcome(stage);
    const exprs = reachable([...rootsOf(stage), ...elementsOf(stage.scans)]);
    const ofKernel = constantsAmong(exprs, new Set());
    const ofRows = new Set([...constantsAmong(exprs, outcomes)].filter((expr) => !ofKernel.has(expr)));
    const isCostly = (expr: Expr): boolean => {
      const work = [...reachable([expr])].filter((part) => !ofKernel.has(part) && !ofRows.has(part));
      return work.length > WORTH_SPILLING || work.some((part) => scanOf.has(part));
    };

    const [recalls, rowValues]: Expr[][] = [[], []];
    const taken = new Map<Expr, boolean>();
    const decide = (expr: Expr): boolean => {
      if (ofRows.has(expr)) return rowValues.push(expr) > 0;
      const source = plans[eager.findIndex((computed) => computed.has(expr))];
      if (!source || !isCostly(expr)) return false;
      if (!source.saves.includes(expr)) source.saves.push(expr);
      return recalls.push(expr) > 0;
    };
    const walk = (argsOf: (expr: Expr) => readonly Expr[]): Set<Expr> => {
      const needs = (expr: Expr): readonly Expr[] => {
        if (!taken.has(expr)) taken.set(expr, decide(expr));
        return taken.get(expr) ? [] : (scanOf.get(expr)?.element ?? argsOf(expr));
      };
      return new Set([...reachable(rootsOf(stage), needs)].filter((expr) => !taken.get(expr)));
    };

    const computed = walk(({ args }) => args);
    const scans = stage.scans.filter(({ outcome }) => outcome.some((part) => computed.has(part)));
    eager.push(walk(eagerArgs));
    plans.push({ ...stage, scans, saves: [], recalls, rowValues, computed });
    for (const { outcome } of stage.reductions) for (const part of outcome) outcomes.add(part);
  }
  return plans;
}

/** The parts of a pipelined scan's element that the loops after its own would otherwise compute again. */
function reusedElements(stage: Stage, index: number): Expr[] {
  const later = reachable([...elementsOf(stage.scans.slice(index + 1)), ...rootsOf(stage)]);
  return stage.scans[index].element.filter(
    (expr) => later.has(expr) && expr.args.length > 0 && !expr.uniform,
  );
}

/**
 * One walk over a pipelined tile, in which the first `corrected` scans have their carries. It runs the next scan, or else
 * is the last, and stores and reduces. Unless they are chained, corrected scans read their outcomes from the spills, and
 * so need no elements.
 */
export function passOf(stage: StagePlan, corrected: number, chained: boolean): StagePlan {
  const [earlier, next] = [stage.scans.slice(0, corrected), stage.scans.at(corrected)];
  const pass = next ? { ...stage, scans: [...earlier, next], stores: [], reductions: [] } : stage;
  if (chained) return pass;
  return {
    ...pass,
    scans: pass.scans.map((scan) => (scan === next ? scan : { ...scan, element: [] })),
    recalls: earlier.flatMap((_, index) => reusedElements(stage, index)),
    saves: next ? [...next.outcome, ...reusedElements(stage, corrected)] : [],
  };
}
