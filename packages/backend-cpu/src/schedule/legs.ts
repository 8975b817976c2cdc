// Cuts a stage's work on one vector into legs, each a short stretch of its chains of dependent operations.
import { type Expr, eagerArgs, reachable, type SweepFold } from "@opfuse/codegen/internal";
import { constantsAmong, rootsOf, type StagePlan, scansByOutcome } from "./recall.js";

/** Rough cycles until a result can be used. The rest take 2. */
const LATENCIES: Partial<Record<Expr["op"], number>> = {
  sqrt: 19,
  div: 13,
  convert: 7,
  fma: 4,
  mul: 4,
  lt: 4,
  le: 4,
  eq: 4,
  max: 4,
  min: 4,
  bitcast: 0,
  rare: 0,
  variable: 0,
};
const LEG_CYCLES = 30;
const LEAST_LEG_CYCLES = 10;
const MOST_LEGS = 8;
/** A cut moves this many cycles from its even place, to have one value fewer cross it. */
const CYCLES_PER_CROSSING = 6;
/** A leg must have this many operations for each value that it hands on. */
const WORK_PER_CROSSING = 3;

/** The stage's stores, saves and reductions all belong to its last leg. */
export interface Leg extends StagePlan {
  /** What it needs of earlier legs, and what it computes for later ones. */
  readonly takes: readonly Expr[];
  readonly gives: readonly Expr[];
}

const latencyOf = ({ op }: Expr): number => LATENCIES[op] ?? 2;

function combiningCycles({ combined }: SweepFold): number {
  const ready = new Map<Expr, number>();
  for (const expr of reachable(combined, eagerArgs)) {
    const start = Math.max(0, ...eagerArgs(expr).map((arg) => ready.get(arg) as number));
    ready.set(expr, expr.uniform ? 0 : start + latencyOf(expr));
  }
  return Math.max(...ready.values(), 0);
}

/** When things happen, if each is done as late as it can be. Times count down to the end of the vector's work. */
interface Timetable {
  /** The parts of a scan's outcome are ready together. */
  readyAt(value: Expr): number;
  /** For each value, the times at which what needs it is ready. */
  readonly uses: ReadonlyMap<Expr, readonly number[]>;
}

function timetableOf(stage: StagePlan): Timetable {
  const scanOf = scansByOutcome(stage);
  const given = new Set([...constantsAmong(stage.computed, new Set()), ...stage.recalls, ...stage.rowValues]);
  const isAtHand = (expr: Expr): boolean => given.has(expr) || expr.op === "read";
  const roots = [...rootsOf(stage), ...stage.saves];
  const eager = reachable([...roots, ...scanOf.keys()], (expr) =>
    isAtHand(expr) ? [] : (scanOf.get(expr)?.element ?? eagerArgs(expr)),
  );
  const isTimed = (expr: Expr): boolean => eager.has(expr) && !isAtHand(expr);
  // What lies behind a rare branch is computed where the branch is, from the nearest values that are timed.
  const nearest = (exprs: readonly Expr[]): Expr[] =>
    [...reachable(exprs, (expr) => (isTimed(expr) || isAtHand(expr) ? [] : expr.args))].filter(isTimed);
  const needsOf = (expr: Expr): Expr[] => nearest(scanOf.get(expr)?.element ?? expr.args);
  const leaderOf = (expr: Expr): Expr => scanOf.get(expr)?.outcome[0] ?? expr;

  const [ready, uses] = [new Map<Expr, number>(), new Map<Expr, number[]>()];
  const readyAt = (value: Expr): number => ready.get(leaderOf(value)) ?? 0;
  function use(values: readonly Expr[], time: number, cycles: number): void {
    for (const value of values) {
      ready.set(leaderOf(value), Math.max(readyAt(value), time + cycles));
      uses.set(value, [...(uses.get(value) ?? []), time]);
    }
  }
  use(nearest(roots), 0, 0);
  for (const fold of stage.reductions) use(nearest(fold.element), 0, combiningCycles(fold));
  const leaders = reachable([...eager].filter(isTimed).map(leaderOf), (expr) => needsOf(expr).map(leaderOf));
  for (const expr of [...leaders].reverse()) {
    const scan = scanOf.get(expr);
    use(needsOf(expr), readyAt(expr), scan ? combiningCycles(scan) : latencyOf(expr));
  }
  return { readyAt, uses };
}

/** The times at which a new leg starts. They are about evenly spaced, and few values are alive at each. */
function cutsOf({ readyAt, uses }: Timetable): number[] {
  const times = [...uses.keys()].map(readyAt);
  const total = Math.max(0, ...times);
  const crossings = new Array<number>(total + 1).fill(0);
  for (const [value, needed] of uses)
    for (let time = readyAt(value); time > Math.min(...needed); time--) crossings[time]++;
  const legs = Math.min(Math.round(total / LEG_CYCLES), MOST_LEGS);
  const cuts: number[] = [];
  for (let leg = legs - 1; leg > 0; leg--) {
    const costs = crossings.map((count, time) =>
      count === 0 ? Infinity : count * CYCLES_PER_CROSSING + Math.abs(time - (total * leg) / legs),
    );
    const cut = costs.indexOf(Math.min(...costs));
    const work = times.filter((time) => time >= cut && time < (cuts.at(-1) ?? Infinity));
    const isLong = Math.max(...work) - Math.min(...work) >= LEAST_LEG_CYCLES;
    if (isLong && work.length >= crossings[cut] * WORK_PER_CROSSING) cuts.push(cut);
  }
  return cuts;
}

export function legsOf(stage: StagePlan): Leg[] {
  const timetable = timetableOf(stage);
  const cuts = cutsOf(timetable);
  const legAt = (time: number): number => cuts.filter((cut) => time < cut).length;
  const sourceOf = (value: Expr): number => legAt(timetable.readyAt(value));
  const takes = Array.from({ length: cuts.length + 1 }, (_, leg) =>
    [...timetable.uses]
      .filter(([value, times]) => sourceOf(value) < leg && times.map(legAt).includes(leg))
      .map(([value]) => value),
  );
  return takes.map((taken, leg) => ({
    ...stage,
    ...(leg < cuts.length && { stores: [], saves: [], reductions: [] }),
    scans: stage.scans.filter(({ outcome }) => sourceOf(outcome[0]) === leg),
    takes: taken,
    gives: [...new Set(takes.flat())].filter((value) => sourceOf(value) === leg),
  }));
}
