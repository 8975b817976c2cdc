// The vector loops that compute one run.
import { type Expr, reachable, type SweepFold } from "@opfuse/codegen/internal";
import { type Chunk, forEachChunk, type Position } from "./access.js";
import { CACHE_LINE } from "./block.js";
import type { Register, Word } from "./code.js";
import { assign, combine, type State, StateLayout, scanLanes, stateOf, variables } from "./folds.js";
import { type Frame, maxStrip } from "./frame.js";
import type { Scope } from "./scope.js";

/** Between runs, fold states live in memory: one for the whole run along the lanes, or one a pack across them. */
export interface RunState {
  readonly length: Word;
  readonly line: Word;
  readonly carries: Word;
  readonly accumulators: Word;
}

/** Gives the scans' outcomes to the scope of one pack. */
type Scanner = (scope: Scope, position: Position) => void;

export function emitRun(frame: Frame, run: RunState): void {
  const { sweep, variant } = frame;
  const reduced = new Set(sweep.reducedStores.map(({ access }) => access));
  forEachChunk(
    frame,
    sweep.accesses.filter((stream) => !reduced.has(stream)),
    run.length,
    (chunk) => {
      const finish = (scanner: Scanner): void => emitLoop(frame, chunk, run.accumulators, scanner);
      ({ along: scanAlong, across: scanAcross, pipelined: scanPipelined })[variant.scan](
        frame,
        chunk,
        run,
        finish,
      );
    },
  );
}

/** Where the states of the pack at `position` are, if there is one set for each pack of the run. */
export function stateAt(
  { code, packs }: Frame,
  layout: StateLayout,
  base: Word,
  chunk: Chunk,
  position: Position,
): Register {
  return code.at(base, code.add(chunk.offset, position.index), layout.bytes / packs.lanes);
}

/** The loop that stores and reduces. */
function emitLoop(frame: Frame, chunk: Chunk, accumulators: Word, scanner: Scanner): void {
  const { code, packs, sweep, accumulators: layout } = frame;
  const isAlong = frame.variant.reduction === "along";
  const held = isAlong
    ? sweep.reductions.map((_, index) => variables(packs, layout.load(accumulators, index)))
    : [];

  chunk.loop((position) => {
    const scope = frame.scope.child(position.read);
    scanner(scope, position);
    for (const { access: stream, value } of sweep.stores) position.write(stream, scope.value(value));
    for (const [index, fold] of sweep.reductions.entries()) {
      const element = stateOf(scope, fold.element);
      if (isAlong) assign(packs, held[index], combine(scope, fold, held[index], element));
      else absorb(scope, fold, layout, stateAt(frame, layout, accumulators, chunk, position), index, element);
    }
  });

  for (const [index, state] of held.entries()) {
    // Lanes past the end of a ragged chunk took in garbage, so they go back to what they were.
    code.when(code.lt(chunk.length, packs.lanes), () => {
      const before = layout.load(accumulators, index);
      assign(
        packs,
        state,
        state.map((pack, part) => packs.select(packs.firstLanes(chunk.length), pack, before[part])),
      );
    });
    layout.store(accumulators, index, state);
  }
}

/** Combines `element` into a state in memory, and gives the new state. */
export function absorb(
  scope: Scope,
  fold: SweepFold,
  layout: StateLayout,
  address: Word,
  index: number,
  element: State,
): State {
  const state = combine(scope, fold, layout.load(address, index), element);
  layout.store(address, index, state);
  return state;
}

type Strategy = (frame: Frame, chunk: Chunk, run: RunState, finish: (scanner: Scanner) => void) => void;

const scanAlong: Strategy = ({ packs, sweep, carries: layout }, _chunk, run, finish) => {
  const carries = sweep.scans.map((_, index) => variables(packs, layout.load(run.carries, index)));
  finish((scope) => {
    for (const [index, fold] of sweep.scans.entries()) {
      scope.bind(fold.outcome, scanLanes(scope, fold, carries[index], stateOf(scope, fold.element)));
    }
  });
  for (const [index, carry] of carries.entries()) layout.store(run.carries, index, carry);
};

const scanAcross: Strategy = (frame, chunk, run, finish) => {
  finish((scope, position) => {
    const address = stateAt(frame, frame.carries, run.carries, chunk, position);
    for (const [index, fold] of frame.sweep.scans.entries()) {
      scope.bind(
        fold.outcome,
        absorb(scope, fold, frame.carries, address, index, stateOf(scope, fold.element)),
      );
    }
  });
};

/**
 * Each scan gets a loop of its own, which scans the chunk from the identity into scratch. Only then does the thread
 * wait for the carry of the chunk before, and pass its own on. Later loops apply that carry as they read the scratch.
 */
const scanPipelined: Strategy = (frame, chunk, run, finish) => {
  const { code, packs, sweep } = frame;
  const start = code.add(frame.cursors[sweep.accesses.length], chunk.offset);
  let restore: Scanner = () => {};

  for (const [index, fold] of sweep.scans.entries()) {
    const reused = reusedElements(frame, index);
    const spills = new StateLayout(packs, [fold.outcome, reused]);
    const area = frame.reserve((maxStrip(frame.variant) / packs.lanes) * spills.bytes);
    const identity = stateOf(frame.scope, fold.identity);
    const total = variables(packs, identity);
    const restoreEarlier = restore;
    chunk.loop((position) => {
      const scope = frame.scope.child(position.read);
      restoreEarlier(scope, position);
      const address = stateAt(frame, spills, area, chunk, position);
      spills.store(address, 0, scanLanes(scope, fold, total, stateOf(scope, fold.element)));
      spills.store(address, 1, stateOf(scope, reused));
    });

    const turn = frame.shared("turnsAt", code.at(index, run.line, sweep.scans.length), CACHE_LINE);
    frame.awaitTurn(turn, start);
    const carry = variables(packs, identity);
    code.when(start, () => assign(packs, carry, frame.carries.load(run.carries, index)));
    frame.carries.store(run.carries, index, combine(frame.scope, fold, carry, total));
    code.effect({ op: "atomicStore" }, turn, code.add(start, chunk.length));

    restore = (scope, position) => {
      restoreEarlier(scope, position);
      const address = stateAt(frame, spills, area, chunk, position);
      scope
        .bind(fold.outcome, combine(scope, fold, carry, spills.load(address, 0)))
        .bind(reused, spills.load(address, 1));
    };
  }
  finish(restore);
};

/** The parts of a scan's element that later loops would otherwise compute again. */
function reusedElements({ sweep }: Frame, index: number): Expr[] {
  const folds = [...sweep.scans.slice(index + 1), ...sweep.reductions];
  const later = reachable([
    ...folds.flatMap(({ element }) => element),
    ...sweep.stores.map(({ value }) => value),
  ]);
  return sweep.scans[index].element.filter(
    (expr) => later.has(expr) && expr.args.length > 0 && !expr.uniform,
  );
}
