// One stage's work on one tile.
import type { Access, Expr, SweepFold } from "@opfuse/codegen/internal";
import { prefetchGathered } from "#tuning/schedule/gather-ahead";
import { overlap } from "#tuning/schedule/overlap";
import { skew } from "#tuning/schedule/skew";
import { PADDING_BYTES } from "./block.js";
import type { Register, Word } from "./code.js";
import { chainLanes, combine, type State } from "./folds.js";
import type { Frame } from "./frame.js";
import { fetch } from "./held.js";
import type { Prefetch } from "./prefetch.js";
import { isCount, passOf, type StagePlan } from "./recall.js";
import { startReduction } from "./reductions.js";
import { carryAt, type Scanner, startScan } from "./scans.js";
import type { Scope } from "./scope.js";
import { startDelay, startWindow } from "./spans.js";
import { assume, assumptionsOf, isSteady } from "./steady.js";
import { eachStarted, emitStep } from "./step.js";
import type { Strips } from "./strips.js";
import { type Place, Tile } from "./tile.js";
import { type InnerLoop, walk } from "./walk.js";

export const accessesAmong = (exprs: Iterable<Expr>): Access[] =>
  [...exprs].flatMap((expr) => ("access" in expr && !isCount(expr) ? expr.access : []));

/** `spill` is the address of the first vector's spills, and is left past the last one's. */
export function emitStage(frame: Frame, stage: StagePlan, tileNumber: Word, spill: Register): void {
  const { code, variant } = frame;
  const outputs = stage.stores.map(({ access }) => access);
  prefetchGathered(frame, stage.computed);
  const tile = new Tile(frame, [...accessesAmong(stage.computed), ...outputs], "elements");
  const continues = code.word("rem", tileNumber, frame.setting("scanTiles"));
  const work = new TileWork(frame, stage, tile, spill);

  if (variant.pipelined) work.pipeline(tileNumber, continues);
  else {
    const prefetch = (["ahead", "aheadBand"] as const)[frame.stages.indexOf(stage)];
    work.emitPass(stage, prefetch, (loop, scan) => scannerFor(frame, scan, loop, continues), tile.strips);
  }
  tile.close();
}

function scannerFor(frame: Frame, scan: SweepFold, loop: InnerLoop, continues: Word): Scanner {
  if (!scan.span) return startScan(frame, scan, loop, continues);
  return (scan.span.kind === "window" ? startWindow : startDelay)(frame, scan, scan.span.length, loop);
}

type ScanStarter = (loop: InnerLoop, scan: SweepFold, index: number) => Scanner;

class TileWork {
  constructor(
    private readonly frame: Frame,
    private readonly stage: StagePlan,
    private readonly tile: Tile,
    private readonly spill: Register,
  ) {}

  /** Loads before the innermost loop what is the same throughout it. */
  #perRow(load: () => State): () => State {
    if (this.frame.variant.walk === "across") return load;
    const state = load();
    return () => state;
  }

  /** `pass` is the stage, or the part of it that one walk over a pipelined tile does. */
  emitPass(pass: StagePlan, prefetch: Prefetch, startScanner: ScanStarter, strips?: Strips): void {
    const { frame, spill } = this;
    const { code, accumulators, variant } = frame;
    walk(frame, this.tile, prefetch, (loop) => {
      const slot = loop.state.accumulator;
      const row = this.#perRow(() => accumulators.load(slot, pass.rowValues));
      const state = {
        spill,
        scanners: eachStarted(pass.scans, (scan, index) => startScanner(loop, scan, index)),
        reducers: eachStarted(pass.reductions, (fold) =>
          startReduction(frame, fold, accumulators, slot, variant.reducesLanes),
        ),
      };
      function scopeAt({ read }: Place): Scope {
        const scope = frame.scope.child(read).bind(pass.rowValues, row());
        if (variant.walk !== "across") scope.fix(pass.rowValues);
        return scope;
      }
      const step = (place: Place): void => emitStep(frame, pass, state, scopeAt(place), place);
      const anywhere = (): void => loop.forEach(step, strips);
      if (variant.steadies) {
        const assumptions = assumptionsOf(pass);
        const steadyStep = (place: Place): void => {
          const scope = assume(scopeAt(place), assumptions);
          emitStep(frame, pass, state, scope, { ...place, isPartial: 0 }, true);
        };
        const steadily = (): void => loop.forEach(steadyStep, strips);
        code.when(
          isSteady(frame, this.tile, loop, [...state.scanners.values()], assumptions),
          steadily,
          anywhere,
        );
      } else if (variant.overlapped && pass.stores.length > 0) overlap(frame, this.tile, loop, step);
      else if (!(variant.skewed && skew(frame, pass, loop, state, scopeAt, strips))) anywhere();
      for (const fold of [...state.scanners.values(), ...state.reducers.values()]) fold.end();
    });
  }

  /**
   * Each scan gets a walk of its own, which scans the tile from the identity into the spills. Only then does the thread
   * wait for the carry of the tile before, and pass its own on. Later walks apply that carry as they read the spills.
   * A chained scan spills nothing, and is run again from the carries.
   */
  pipeline(tileNumber: Word, turn: Word): void {
    const { frame, stage, spill } = this;
    const { code } = frame;
    const firstSpill = code.variable(spill);
    const { chained } = frame.variant;
    const startAfter =
      (corrected: number): ScanStarter =>
      (loop, scan, index) =>
        index < corrected ? this.#correction(scan, loop) : startScan(frame, scan, loop, 0);
    for (const index of stage.scans.keys()) {
      this.emitPass(
        passOf(stage, index, chained),
        index === 0 && !chained ? "ahead" : undefined,
        startAfter(index),
      );
      this.#handOver(index, code.word("div", tileNumber, frame.setting("scanTiles")), turn);
      code.assign(spill, firstSpill);
    }
    // Memory would otherwise idle throughout the last walk.
    const { length } = stage.scans;
    this.emitPass(
      passOf(stage, length, chained),
      chained ? "ahead" : "aheadBand",
      startAfter(length),
      this.tile.strips,
    );
  }

  /** Swaps the tile's own totals for the carries that come before them. */
  #handOver(index: number, scanNumber: Word, turn: Word): void {
    const { frame, stage } = this;
    const { code, carries } = frame;
    const scan = stage.scans[index];
    const counter = frame.shared("turnsAt", code.at(index, scanNumber, stage.scans.length), PADDING_BYTES);
    const slots = frame.setting("carrySlots");
    frame.awaitTurn(counter, turn);
    code.count(slots, 1, (slot) => {
      const shared = frame.shared("handoversAt", code.at(slot, scanNumber, slots), carries.bytes);
      const own = frame.own("carriesAt", slot, carries.bytes);
      const carry = fetch(frame, carryAt(frame, scan, shared, turn));
      const totals = carries.load(own, scan.outcome);
      const [before, after] = frame.variant.chained
        ? chainLanes(frame.scope, scan, carry, totals)
        : [carry, combine(frame.scope, scan, carry, totals)];
      carries.store(shared, scan.outcome, after);
      carries.store(own, scan.outcome, before);
    });
    code.effect({ op: "atomicStore" }, counter, code.add(turn, 1));
  }

  #correction(scan: SweepFold, loop: InnerLoop): Scanner {
    const { frame, spill } = this;
    if (frame.variant.chained) return { ...startScan(frame, scan, loop, 1), end() {} };
    const carry = this.#perRow(() => frame.carries.load(loop.state.carry, scan.outcome));
    return {
      step: (scope) =>
        scope.bind(scan.outcome, combine(scope, scan, carry(), frame.spills.load(spill, scan.outcome))),
      end() {},
    };
  }
}
