// Where each innermost loop is a whole row, a row is taken through all the stages before the next begins. Its states
// then never leave the registers, and the results are written while the inputs are read.
import { reachable } from "@opfuse/codegen/internal";
import { overlap } from "#tuning/schedule/overlap";
import { skew } from "#tuning/schedule/skew";
import { reduceLanes, stateOf } from "./folds.js";
import type { Frame } from "./frame.js";
import { inRegisters } from "./held.js";
import type { StagePlan } from "./recall.js";
import { reducerInto } from "./reductions.js";
import { startScan } from "./scans.js";
import type { Scope } from "./scope.js";
import { accessesAmong } from "./stage.js";
import { eachStarted, emitStep } from "./step.js";
import { type Place, Tile } from "./tile.js";
import { type InnerLoop, walk } from "./walk.js";

export function emitWholeRows(frame: Frame): void {
  const { stages } = frame;
  const resultStores = stages.flatMap(({ reducedStores }) => reducedStores);
  const read = accessesAmong([
    ...stages.flatMap(({ computed }) => [...computed]),
    ...reachable(resultStores.map(({ value }) => value)),
  ]);
  const written = [...stages.flatMap(({ stores }) => stores), ...resultStores].map(({ access }) => access);
  const tile = new Tile(frame, [...new Set(read), ...written], "elements");
  walk(frame, tile, "ahead", (first) => {
    const start = first.placeAt(0);
    const row = frame.scope.child(start.read);
    for (const [index, stage] of stages.entries()) {
      emitRow(frame, stage, tile, first.again(index), row);
      for (const { access, value } of stage.reducedStores) start.write(access, row.value(value));
    }
  });
  tile.close();
}

/** Leaves the outcomes of the stage's reductions in the scope of the row. */
function emitRow(frame: Frame, stage: StagePlan, tile: Tile, loop: InnerLoop, row: Scope): void {
  const { code, variant } = frame;
  row.fix(stage.rowValues);
  const states = stage.reductions.map(({ identity }) => inRegisters(frame, stateOf(frame.scope, identity)));
  const state = {
    spill: code.variable(frame.own("spillsAt", 0, 0)),
    scanners: eachStarted(stage.scans, (scan) => startScan(frame, scan, loop, 0)),
    reducers: eachStarted(stage.reductions, (fold, at) =>
      reducerInto(frame, fold, states[at], variant.reducesLanes),
    ),
  };
  const scopeAt = ({ read }: Place): Scope => row.child(read);
  const forEach = variant.reducesLanes && states.length > 0 ? loop.forEachThenLast : loop.forEach;
  const step = (place: Place): void => emitStep(frame, stage, state, scopeAt(place), place);
  if (variant.overlapped && stage.stores.length > 0) overlap(frame, tile, loop, step);
  else if (!(variant.skewed && skew(frame, stage, loop, state, scopeAt))) forEach(step);
  for (const [at, fold] of stage.reductions.entries())
    row.bind(
      fold.outcome,
      variant.reducesLanes ? reduceLanes(row, fold, states[at].get()) : states[at].get(),
    );
}
