// What a sweep costs, whatever its shape. Times are rough cycles of one core for each element.
import {
  type Expr,
  eagerArgs,
  isWideType,
  machineTypeOf,
  reachable,
  type StagedSweep,
  type SweepFold,
} from "@opfuse/codegen/internal";
import { mapOutputOf } from "#tuning/schedule/overlap";
import { picksSlowly } from "#tuning/tiling/picks";
import { unitOf } from "../schedule/block.js";
import type { Machine } from "../schedule/code.js";
import { stateBytes } from "../schedule/folds.js";
import { everyExprOf } from "../schedule/frame.js";
import { elementsOf, rootsOf, scansByOutcome } from "../schedule/recall.js";
import { replacesWhen } from "../schedule/replacing.js";
import { RingLayout } from "../schedule/ring.js";

const INSTRUCTIONS_PER_CYCLE = 2.5;
/** For each register of a state, in one level of combining the lanes. A reduction's soon fit in one register. */
const SHUFFLES = { scan: 2, reduction: 1 / 4 };
/** A level of a reduction that picks a side, as argmax does, is this much slower for waiting on its masks. */
const PICKING_DELAY = 1.6;

/** An operand that tiles read or write. */
export interface Transfer {
  /** Its number among the sweep's accesses. */
  readonly access: number;
  readonly unit: number;
  readonly isOutput: boolean;
}

/** The table of a gather. */
export interface Gather extends Omit<Transfer, "isOutput"> {
  /** The numbers of the accesses that its indices are computed from. */
  readonly indices: readonly number[];
}

export interface Workload {
  readonly lanes: number;
  readonly vectorBytes: number;
  /** The machine has streaming stores. */
  readonly canStream: boolean;
  readonly stages: number;
  /** The most dependent operations on one element. More lanes or a skewed loop double the code, so a large kernel has 0. */
  readonly longestChain: number;
  /** Those made at each position, and those made once for each row. */
  readonly transfers: readonly Transfer[];
  readonly results: readonly Transfer[];
  readonly gathers: readonly Gather[];
  readonly scans: boolean;
  readonly reduces: boolean;
  readonly picksSlowly: boolean;
  readonly hasTotals: boolean;
  /** It has no folds, and does not depend on where an element is. */
  readonly isPlainMap: boolean;
  /** The only output of elements, if the last stage writes it and can start at any lane. */
  readonly mapOutput: Transfer | undefined;
  /** Windows and delays: the number of the access that gives each one's length, and the layout of its ring. */
  readonly spans: readonly { readonly length: number; readonly ring: RingLayout }[];
  /** It has a scan that never forgets. */
  readonly accumulates: boolean;
  /** Of all its folds, for one lane. */
  readonly stateBytes: number;
  /** With each fold's combiner once. */
  readonly elementTime: number;
  /** What one level of combining the lanes takes, for scans, for those that pick a side, and for reductions. */
  readonly scanLevelTime: number;
  readonly pickLevelTime: number;
  readonly reductionLevelTime: number;
  readonly finishTime: number;
}

/** A processor sees about one turn of a loop that has a chain of this many dependent operations. */
const LONG_CHAIN = 64;
/** Twice the code of a larger kernel would take too long to compile. */
const DOUBLED_EXPRS = 400;

/** A scan counts as one operation. */
function longestChainOf({ stages }: StagedSweep): number {
  const chains = new Map<Expr, number>();
  for (const stage of stages) {
    const scanOf = scansByOutcome(stage);
    const argsOf = (expr: Expr): readonly Expr[] => scanOf.get(expr)?.element ?? eagerArgs(expr);
    for (const expr of reachable(rootsOf(stage), argsOf))
      chains.set(expr, 1 + Math.max(0, ...argsOf(expr).map((arg) => chains.get(arg) as number)));
  }
  return chains.size > DOUBLED_EXPRS ? 0 : Math.max(0, ...chains.values());
}

/**
 * Two registers of the widest input or window's state, or four small ones, keep the vector units busy with little
 * spilling. A long chain, such as a random number's, needs twice as many side by side.
 */
function laneCount(
  { accesses, stages }: StagedSweep,
  longestChain: number,
  { vectorBytes }: Machine,
): number {
  const wide =
    accesses.some((access) => access.kind === "input" && isWideType(machineTypeOf(access.dtype))) ||
    stages.some(({ scans }) =>
      scans.some(({ span, outcome }) => span && outcome.some(({ type }) => isWideType(type))),
    );
  const isLong = vectorBytes >= 32 && longestChain > LONG_CHAIN;
  return Math.max((isLong ? 4 : 2) * vectorBytes, 64) / (wide ? 8 : 4);
}

export function workloadOf(sweep: StagedSweep, machine: Machine): Workload {
  const { stages, accesses } = sweep;
  const timeOf = (exprs: Iterable<Expr>): number =>
    [...exprs].reduce((total, { type, uniform }) => total + (uniform ? 0 : isWideType(type) ? 8 : 4), 0) /
    (INSTRUCTIONS_PER_CYCLE * machine.vectorBytes);
  const timeFor = (roots: readonly Expr[]): number =>
    timeOf([...reachable(roots, eagerArgs)].filter(({ op }) => op !== "variable"));
  const levelTime =
    (shuffles: number) =>
    (fold: SweepFold): number =>
      timeFor(fold.combined) + shuffles * timeOf(fold.outcome);
  const sum = (times: readonly number[]): number => times.reduce((a, b) => a + b, 0);

  const scans = [...new Set(stages.flatMap((stage) => stage.scans))];
  const reductions = stages.flatMap((stage) => stage.reductions);
  const numberOf = (key: string): number => accesses.findIndex((access) => access.key === key);
  const ofRows = [...stages.flatMap(({ reducedStores }) => reducedStores), ...sweep.total.stores];
  const combiners = [...scans, ...reductions].flatMap(({ combined }) => combined);
  const isResult = (access: number): boolean => ofRows.some((store) => store.access === accesses[access]);
  const transfers = accesses.flatMap((access, number) =>
    access.kind === "index" || access.kind === "gathered"
      ? []
      : { access: number, unit: unitOf(access), isOutput: access.kind === "output" },
  );
  const mapOutput = mapOutputOf(sweep);
  const longestChain = longestChainOf(sweep);
  const lanes = laneCount(sweep, longestChain, machine);
  return {
    lanes,
    vectorBytes: machine.vectorBytes,
    canStream: machine.streams,
    stages: stages.length,
    longestChain,
    transfers: transfers.filter(({ access }) => !isResult(access)),
    results: transfers.filter(({ access }) => isResult(access)),
    gathers: [...everyExprOf(sweep)].flatMap((expr) =>
      expr.op === "gather"
        ? {
            access: numberOf(expr.access.key),
            unit: unitOf(expr.access),
            indices: [...reachable(expr.args)].flatMap((arg) =>
              "access" in arg ? numberOf(arg.access.key) : [],
            ),
          }
        : [],
    ),
    scans: scans.length > 0,
    reduces: reductions.length + ofRows.length > 0,
    picksSlowly: reductions.some((fold) => picksSlowly(fold, machine)),
    isPlainMap:
      scans.length + reductions.length + ofRows.length === 0 &&
      accesses.every(({ kind, shifts }) => (kind === "input" || kind === "output") && !shifts),
    mapOutput: transfers.find(({ access }) => accesses[access] === mapOutput),
    hasTotals: sweep.total.stores.length > 0,
    spans: scans.flatMap((scan) =>
      scan.span ? { length: numberOf(scan.span.length.key), ring: new RingLayout(scan, lanes) } : [],
    ),
    accumulates: scans.some(({ span }) => !span),
    stateBytes: stateBytes(
      [...scans, ...reductions].flatMap(({ outcome }) => outcome),
      1,
    ),
    elementTime: timeFor([...stages.flatMap(rootsOf), ...elementsOf(scans), ...combiners]),
    scanLevelTime: sum(scans.filter((scan) => !replacesWhen(scan)).map(levelTime(SHUFFLES.scan))),
    pickLevelTime: sum(scans.filter(replacesWhen).map(levelTime(SHUFFLES.scan))),
    reductionLevelTime: sum(
      reductions.map(
        (fold) => levelTime(SHUFFLES.reduction)(fold) * (replacesWhen(fold) ? PICKING_DELAY : 1),
      ),
    ),
    finishTime: timeFor(ofRows.map(({ value }) => value)),
  };
}
