// Folds by groups, a band of neighbouring lines at a time. They share their ids, so each has a lane, and an entry of the
// band's table is a row of whole vectors of states.
import { alignUp, LINE_BYTES } from "../../schedule/block.js";
import type { Machine, Register, Word } from "../../schedule/code.js";
import { combine, stateBytes, stateOf } from "../../schedule/folds.js";
import { Scope } from "../../schedule/scope.js";
import { range } from "../../schedule/vectors.js";
import { blocksIn, eachIn } from "../phases/grid.js";
import { Phase } from "../phases/phase.js";
import { Band, bandScratchBytes } from "./band.js";
import { joinParts } from "./join.js";
import {
  ELEMENT_GRID,
  ENTRY_GRID,
  elementParametersOf,
  entryParametersOf,
  type Method,
  roundOf,
} from "./method.js";
import { type LoweredFold, operandsOf, scopeOver, sideOf, storeResult } from "./operands.js";
import { FLAG_BYTES } from "./table.js";

/** Whole vectors on every machine. */
const GRAIN = 16;
/** Where rows are contiguous, a band is wide enough to be read at full speed, and there are enough for several threads. */
const [NARROWEST, WIDEST, ENOUGH_BANDS] = [128, 512, 8];
/** An id is read so many rows early, since a read may have to wait until it is known where all earlier writes go. */
const IDS_AHEAD = 2;
/** Up to so many entries, it does not matter that most of each is padding. */
const FEW_ENTRIES = 1 << 12;
/** Fewer lines than these are quicker one by one. */
const [FEWEST_IN_PLACE, FEWEST_TRANSPOSED] = [3, 64];

/** Lines that may go side by side: how many, whether a row of them is contiguous, and the rows of states that they need. */
interface Abreast {
  readonly width: number;
  readonly isContiguous: boolean;
  readonly entries: number;
}

export function suitsBands({ width, isContiguous, entries }: Abreast, { vectorBytes }: Machine): boolean {
  if (!isContiguous) return width >= FEWEST_TRANSPOSED;
  const filled = width / (vectorBytes / 4);
  return width >= FEWEST_IN_PLACE && filled > 1 / 4 && (filled >= 1 / 2 || entries <= FEW_ENTRIES);
}

export function inBands(lowered: LoweredFold, machine: Machine, { width, isContiguous }: Abreast): Method {
  const widest = isContiguous ? Math.min(Math.max(width / ENOUGH_BANDS, NARROWEST), WIDEST) : 2 * GRAIN;
  const neighbours = Math.min(width, alignUp(width / Math.ceil(width / widest), GRAIN));
  const lanes = machine.vectorBytes / 4;
  return {
    neighbours,
    tables: blocksIn([width, neighbours]),
    entryBytes: stateBytes(lowered.fold.outcome, alignUp(neighbours, lanes)) + FLAG_BYTES,
    tableAlignment: LINE_BYTES,
    cost: alignUp(neighbours, lanes) / neighbours,
    scratchBytes: bandScratchBytes(lowered),
    elementPhase: (finishes) => elementPhase(lowered, finishes),
    entryPhase: entryPhase(lowered),
  };
}

function elementPhase(lowered: LoweredFold, finishes: boolean): Phase {
  return new Phase(`band elements ${finishes} ${lowered.key}`, elementParametersOf(lowered), (task) => {
    const { code } = task;
    const { fold, scans } = lowered;
    const [ids, ...inputs] = lowered.inputs;
    const stores = finishes ? lowered.stores : [];
    const { part, inner, outer } = ELEMENT_GRID.blocksOf(task);
    const [count, origin, direction] = ["count", "origin", "direction"].map((name) => task.parameter(name));
    const { address: firstId, across: idStride } = sideOf(task, ids, [0, 0, 0]);
    const round = roundOf(task, part);
    const lastRow = code.sub(round.end, 1);
    const idAt = (row: Word): Register =>
      code.loadUnsigned(code.at(firstId, code.min(row, lastRow), idStride));

    eachIn(code, outer, (outerAt) => {
      const band = new Band(task, lowered, outerAt, inner);
      const [{ vectors }, table] = [band, band.table(part.index)];
      const upcoming = range(IDS_AHEAD).map((step) => code.variable(idAt(code.add(round.first, step))));
      band.walk(operandsOf({ inputs, stores }), round, (row) => {
        const id = code.variable(upcoming[0]);
        const queue = [...upcoming.slice(1), idAt(code.add(row, IDS_AHEAD))];
        for (const [at, next] of queue.entries()) code.assign(upcoming[at], next);
        code.seldom(code.not(code.lt(id, count)), () => {
          task.fault();
          code.assign(id, count);
        });
        if (scans && !finishes) code.storeUnsigned(table.flagOf(id), 1);
        const states = table.statesOf(id);
        return (addressOf, offset) => {
          const scope = scopeOver(vectors, addressOf, () => vectors.splat(code.at(origin, row, direction)));
          const [element, entry] = [stateOf(scope, fold.element), band.statesAt(code.add(states, offset))];
          const outcome = combine(scope, fold, entry.load(), element);
          entry.store(outcome);
          for (const store of stores) storeResult(scope, fold, outcome, store, addressOf(store.access));
        };
      });
    });
  });
}

function entryPhase(lowered: LoweredFold): Phase {
  return new Phase(`band entries ${lowered.key}`, entryParametersOf(lowered), (task) => {
    const { code } = task;
    const { fold, scans } = lowered;
    const stores = scans ? [] : lowered.stores;
    const { group, inner, outer } = ENTRY_GRID.blocksOf(task);
    const rows = { first: group.start, end: code.add(group.start, group.length) };

    eachIn(code, outer, (outerAt) => {
      const band = new Band(task, lowered, outerAt, inner);
      band.walk(operandsOf({ inputs: [], stores }), rows, (id) => {
        const clearFlag = (part: Word): void => code.storeUnsigned(band.table(part).flagOf(id), 0);
        if (scans)
          code.when(code.not(task.parameter("joins")), () =>
            code.count(task.parameter("parts"), 1, clearFlag),
          );
        return (addressOf, offset) => {
          const scope = new Scope(band.vectors, () => []);
          const total = joinParts(task, scope, lowered, (part) => {
            const table = band.table(part);
            const isUsed = (): Word => code.loadUnsigned(table.flagOf(id));
            return { ...band.statesAt(code.add(table.statesOf(id), offset)), isUsed };
          });
          for (const store of stores) storeResult(scope, fold, total, store, addressOf(store.access));
        };
      });
    });
  });
}
