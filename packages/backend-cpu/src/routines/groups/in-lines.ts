// Folds by groups, a line at a time. A line is cut into parts, and each part of each line has a table of states.
import type { Access } from "@opfuse/codegen/internal";
import { alignUp, LINE_BYTES, unitOf } from "../../schedule/block.js";
import type { Machine, Register, Word } from "../../schedule/code.js";
import { copyElements } from "../../schedule/copies.js";
import { stateOf } from "../../schedule/folds.js";
import { Scope } from "../../schedule/scope.js";
import type { Vector, Vectors } from "../../schedule/vectors.js";
import { registerWide } from "../phases/cursors.js";
import { eachIn, type Interval } from "../phases/grid.js";
import { Phase, type Task } from "../phases/phase.js";
import { joinParts } from "./join.js";
import {
  ELEMENT_GRID,
  ENTRY_GRID,
  elementParametersOf,
  entryParametersOf,
  type Method,
  roundOf,
  tableAt,
} from "./method.js";
import { type LoweredFold, operandsOf, scopeOver, sideOf, storeResult } from "./operands.js";
import { entryBytesOf, GroupTable } from "./table.js";
import { foldIntoTable } from "./vector.js";

/** An operand that is not contiguous is staged so many elements at a time. */
const BLOCK = 256;
const AREA_BYTES = 8 * BLOCK;
const PREFETCH_ELEMENTS = 256;
const NEIGHBOURS = 8;
const COST = 4;

const roomAt = (lowered: LoweredFold): number => AREA_BYTES * operandsOf(lowered).length;

export function inLines(lowered: LoweredFold, { vectorBytes }: Machine, inner: number): Method {
  const entryBytes = entryBytesOf(lowered.fold);
  return {
    neighbours: Math.min(inner, NEIGHBOURS),
    tables: inner,
    entryBytes,
    tableAlignment: 8,
    cost: COST,
    scratchBytes: roomAt(lowered) + alignUp((entryBytes * vectorBytes) / 4),
    elementPhase: (finishes) => elementPhase(lowered, finishes),
    entryPhase: entryPhase(lowered),
  };
}

/** One line of every operand, and its tables. */
class Line {
  readonly vectors: Vectors;

  constructor(
    readonly task: Task<string>,
    readonly lowered: LoweredFold,
    private readonly outer: Word,
    private readonly inner: Word,
  ) {
    this.vectors = registerWide(task.code, task.machine);
  }

  /** The element at `position`, and the stride to the next. */
  at(access: Access, position: Word): { address: Word; stride: Word } {
    const { address, across } = sideOf(this.task, access, [this.outer, position, this.inner]);
    return { address, stride: across };
  }

  table(part: Word): GroupTable {
    const { task } = this;
    const line = task.code.at(this.inner, this.outer, task.parameter("innerSize"));
    return new GroupTable(
      this.vectors,
      this.lowered.fold,
      tableAt(task, line, part),
      task.parameter("entries"),
    );
  }
}

function elementPhase(lowered: LoweredFold, finishes: boolean): Phase {
  return new Phase(`elements ${finishes} ${lowered.key}`, elementParametersOf(lowered), (task) => {
    const { code } = task;
    const { part, inner, outer } = ELEMENT_GRID.blocksOf(task);
    const { first, end } = roundOf(task, part);
    // Neighbouring lines take turns at a block, since they may share its cache lines.
    const foldBlocks = (outerAt: Word, start: Register): void =>
      eachIn(code, inner, (innerAt) => {
        const line = new Line(task, lowered, outerAt, innerAt);
        foldBlock(
          line,
          line.table(part.index),
          { start, length: code.min(code.sub(end, start), BLOCK) },
          finishes,
        );
      });
    eachIn(code, outer, (outerAt) => code.count(end, BLOCK, (start) => foldBlocks(outerAt, start), first));
  });
}

/** Gives `body` each operand itself if it is contiguous and in whole vectors, and otherwise an area in scratch. */
function withStaged(
  line: Line,
  accesses: readonly Access[],
  { start, length }: Interval,
  body: (addresses: readonly Register[]) => void,
): void {
  const { code, lanes } = line.vectors;
  const operands = accesses.map((access, index) => {
    const [unit, { address, stride }] = [unitOf(access), line.at(access, start)];
    const memory = { address, lane: stride, across: 0 };
    const staged = { address: code.add(code.scratch, AREA_BYTES * index), lane: unit, across: 0 };
    const isStaged = code.or(code.word("ne", stride, unit), code.word("rem", length, lanes));
    const copy = (): void =>
      code.when(isStaged, () =>
        copyElements(code, unit, access.kind === "input" ? [staged, memory] : [memory, staged], [length, 1]),
      );
    return { address: code.choose(isStaged, staged.address, address), copy, kind: access.kind };
  });
  for (const { kind, copy } of operands) if (kind === "input") copy();
  body(operands.map(({ address }) => address));
  for (const { kind, copy } of operands) if (kind === "output") copy();
}

function foldBlock(line: Line, table: GroupTable, block: Interval, finishes: boolean): void {
  const { task, lowered, vectors } = line;
  const { code, lanes } = vectors;
  const { fold, inputs } = lowered;
  const stores = finishes ? lowered.stores : [];
  const accesses = operandsOf({ inputs, stores });
  const [count, origin, direction] = ["count", "origin", "direction"].map((name) => task.parameter(name));
  const spare = vectors.splat(count);
  const spread = vectors.apply("mul", vectors.laneNumbers(), vectors.splat(direction));

  /** Lanes past the end go to the spare entry, and so do ids that are out of range. */
  function idsAt(address: Word, left: Word): Vector {
    const [ids, present] = [vectors.load("u32", address), vectors.firstLanes(left)];
    const fits = vectors.compare("lt", ids, vectors.bitcast(spare, "u32"));
    code.seldom(vectors.any(vectors.bitwise("and", present, vectors.not(fits))), () => task.fault());
    return vectors.select(vectors.bitwise("and", present, fits), vectors.bitcast(ids, "i32"), spare);
  }

  withStaged(line, accesses, block, (starts) =>
    code.count(block.length, lanes, (at) => {
      const addresses = new Map(
        accesses.map((access, index) => [access.key, code.at(starts[index], at, unitOf(access))]),
      );
      const addressOf = ({ key }: Access): Register => addresses.get(key) as Register;
      for (const access of accesses)
        for (let offset = 0; offset < lanes * unitOf(access); offset += LINE_BYTES)
          code.effect(
            { op: "prefetch", offset: offset + PREFETCH_ELEMENTS * unitOf(access), soon: true },
            addressOf(access),
          );
      const scope = scopeOver(vectors, addressOf, () =>
        vectors.apply("add", vectors.splat(code.at(origin, code.add(block.start, at), direction)), spread),
      );
      const outcome = foldIntoTable(scope, fold, table, {
        ids: idsAt(addressOf(inputs[0]), code.sub(block.length, at)),
        element: stateOf(scope, fold.element),
        room: code.add(code.scratch, roomAt(lowered)),
        marks: lowered.scans && !finishes,
      });
      for (const store of stores) storeResult(scope, fold, outcome, store, addressOf(store.access));
    }),
  );
}

function entryPhase(lowered: LoweredFold): Phase {
  return new Phase(`entries ${lowered.key}`, entryParametersOf(lowered), (task) => {
    const { code } = task;
    const { fold, stores, scans } = lowered;
    const { group, inner, outer } = ENTRY_GRID.blocksOf(task);
    const joins = task.parameter("joins");

    function visit(line: Line, id: Word): void {
      const scope = new Scope(line.vectors, () => []);
      const total = joinParts(task, scope, lowered, (part) => {
        const table = line.table(part);
        return {
          load: () => table.load(id),
          isUsed: () => table.isUsed(id),
          store(state) {
            table.store(id, state);
            if (scans) table.markUsed(id, 0);
          },
        };
      });
      if (scans) return;
      code.when(joins, () => {
        for (const store of stores) {
          storeResult(scope, fold, total, store, code.scratch);
          code.copy(line.at(store.access, id).address, code.scratch, unitOf(store.access));
        }
      });
    }

    eachIn(code, outer, (outerAt) =>
      eachIn(code, inner, (innerAt) =>
        eachIn(code, group, (id) => visit(new Line(task, lowered, outerAt, innerAt), id)),
      ),
    );
  });
}
