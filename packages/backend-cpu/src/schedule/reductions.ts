// The end of a task's share of a reduction.

import type { SweepFold } from "@opfuse/codegen/internal";
import { reachable } from "@opfuse/codegen/internal";
import { forEachChunk } from "./access.js";
import type { Word } from "./code.js";
import type { StateLayout } from "./folds.js";
import { reduceLanes, stateOf } from "./folds.js";
import { type Frame, maxStrip } from "./frame.js";
import { absorb, type RunState, stateAt } from "./run.js";

/** The states of a kernel's scans, or of its reductions, for one run. */
export class StateArea {
  /** The most that it can take. */
  readonly bytes: number;

  constructor(
    private readonly frame: Frame,
    private readonly folds: readonly SweepFold[],
    private readonly layout: StateLayout,
    private readonly isAcross: boolean,
  ) {
    this.bytes = layout.bytes * (isAcross ? maxStrip(frame.variant) / frame.packs.lanes : 1);
  }

  /** What it takes with the launch's strip. */
  size(): Word {
    const { code, packs } = this.frame;
    return this.isAcross ? code.mul(this.frame.count("strip"), this.layout.bytes / packs.lanes) : this.bytes;
  }

  forEachState(body: (offset: Word, fold: SweepFold, index: number) => void): void {
    this.frame.code.count(this.size(), this.layout.bytes, (offset) => {
      for (const [index, fold] of this.folds.entries()) body(offset, fold, index);
    });
  }

  reset(address: Word): void {
    const { code, scope } = this.frame;
    this.forEachState((offset, fold, index) =>
      this.layout.store(code.add(address, offset), index, stateOf(scope, fold.identity)),
    );
  }
}

/**
 * Where tasks share a reduction, each leaves its partial state, and the last to arrive combines them all in task
 * order. So nobody waits, and the result does not depend on the threads or their timing.
 */
export function emitReductionEnd(frame: Frame, area: StateArea, run: RunState, task: Word): void {
  const { code, scope, accumulators: layout } = frame;
  const partials = frame.count("partials");
  const isLast = code.variable(1);
  code.when(code.lt(1, partials), () => {
    stopIfSettled(frame, run.accumulators);
    const own = frame.shared("partialsAt", task, area.size());
    area.forEachState((offset, _, index) =>
      layout.store(code.add(own, offset), index, layout.load(code.add(run.accumulators, offset), index)),
    );

    const reduction = code.word("div", task, partials);
    const arrived = code.value("word", { op: "atomicIncrement" }, frame.shared("arrivalsAt", reduction, 4));
    code.assign(isLast, code.eq(code.add(arrived, 1), partials));
    code.when(isLast, () => {
      area.reset(run.accumulators);
      code.count(partials, 1, (sibling) => {
        const partial = frame.shared("partialsAt", code.at(sibling, reduction, partials), area.size());
        area.forEachState((offset, fold, index) =>
          absorb(
            scope,
            fold,
            layout,
            code.add(run.accumulators, offset),
            index,
            layout.load(code.add(partial, offset), index),
          ),
        );
      });
    });
  });
  code.when(isLast, () => storeResults(frame, run));
}

function stopIfSettled(frame: Frame, accumulators: Word): void {
  const { code, packs, sweep } = frame;
  const { settlesAt, outcome } = sweep.reductions[0];
  if (settlesAt === undefined || outcome[0].type !== "bool") return;
  const [state] = frame.accumulators.load(accumulators, 0);
  code.when(frame.count("mayStop"), () =>
    code.when(packs.any(settlesAt ? state : packs.not(state)), () =>
      code.effect({ op: "atomicStore" }, frame.control("stop"), 1),
    ),
  );
}

function storeResults(frame: Frame, run: RunState): void {
  const { reductions, reducedStores } = frame.sweep;
  const isAlong = frame.variant.reduction === "along";
  const counts = [...reachable(reducedStores.map(({ value }) => value))].flatMap((expr) =>
    expr.op === "read" ? [expr.access] : [],
  );

  forEachChunk(
    frame,
    [...counts, ...reducedStores.map(({ access }) => access)],
    isAlong ? 1 : run.length,
    (chunk) =>
      chunk.loop((position) => {
        const scope = frame.scope.child(position.read);
        const address = stateAt(frame, frame.accumulators, run.accumulators, chunk, position);
        for (const [index, fold] of reductions.entries()) {
          const state = frame.accumulators.load(address, index);
          scope.bind(fold.outcome, isAlong ? reduceLanes(scope, fold, state) : state);
        }
        for (const { access: stream, value } of reducedStores) position.write(stream, scope.value(value));
      }),
  );
}
