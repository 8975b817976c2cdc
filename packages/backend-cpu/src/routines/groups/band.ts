// Neighbouring lines of a fold by groups, one in each lane: their tables, and the walk over their operands.
import type { Access } from "@opfuse/codegen/internal";
import { LINE_BYTES, unitOf } from "../../schedule/block.js";
import type { Register, Word } from "../../schedule/code.js";
import { forEachBlock, type Side } from "../../schedule/copies.js";
import { StateLayout } from "../../schedule/folds.js";
import { moverOf, perRegister } from "../../schedule/mover.js";
import type { Vectors } from "../../schedule/vectors.js";
import { registerWide } from "../phases/cursors.js";
import { eachIn, type Interval, type NumberedBlock } from "../phases/grid.js";
import { move } from "../phases/move.js";
import type { Task } from "../phases/phase.js";
import type { Entry } from "./join.js";
import { tableAt } from "./method.js";
import { type LoweredFold, operandsOf, sideOf } from "./operands.js";
import { FLAG_BYTES } from "./table.js";

/** A band is staged so many elements at a time. */
const BLOCK = 4096;
const AREA_BYTES = 8 * BLOCK;
const PREFETCH_ELEMENTS = 1024;

export const bandScratchBytes = (lowered: LoweredFold): number => AREA_BYTES * operandsOf(lowered).length;

/** Does the work of one vector of a row. `offset` is that of its states in an entry. */
type VectorVisit = (addressOf: (access: Access) => Register, offset: Register) => void;

export class Band {
  readonly vectors: Vectors;
  readonly #layout: StateLayout;
  /** The width of a full band, in whole vectors. */
  readonly #pitch: Register;
  readonly #entryBytes: Register;
  readonly #index: Register;

  constructor(
    private readonly task: Task<string>,
    private readonly lowered: LoweredFold,
    private readonly outer: Word,
    private readonly inner: NumberedBlock,
  ) {
    const { code } = task;
    this.vectors = registerWide(code, task.machine);
    const { lanes } = this.vectors;
    const [size, step] = [task.parameter("innerSize"), task.parameter("innerStep")];
    const blocks = (length: Word, block: Word): Register =>
      code.word("div", code.add(length, code.sub(block, 1)), block);
    this.#layout = new StateLayout(this.vectors, lowered.fold.outcome);
    this.#pitch = code.mul(blocks(step, lanes), lanes);
    this.#entryBytes = code.mul(blocks(step, lanes), this.#layout.bytes);
    this.#index = code.at(inner.index, outer, blocks(size, step));
  }

  /** A table has the states of all its entries, and then their flags. */
  table(part: Word): { statesOf(id: Word): Register; flagOf(id: Word): Register } {
    const { code } = this.task;
    const states = tableAt(this.task, this.#index, part);
    const flags = code.at(states, this.task.parameter("entries"), this.#entryBytes);
    return {
      statesOf: (id) => code.at(states, id, this.#entryBytes),
      flagOf: (id) => code.at(flags, id, FLAG_BYTES),
    };
  }

  statesAt(address: Word): Omit<Entry, "isUsed"> {
    const { outcome } = this.lowered.fold;
    return {
      load: () => this.#layout.load(address, outcome),
      store: (state) => this.#layout.store(address, outcome, state),
    };
  }

  /** Visits each vector of the rows from `first` to `end`. */
  walk(
    accesses: readonly Access[],
    { first, end }: { first: Word; end: Word },
    visitRow: (row: Register) => VectorVisit,
  ): void {
    const { code, lanes } = this.vectors;
    const [width, height] = [code.max(this.inner.length, lanes), code.word("div", BLOCK, this.#pitch)];
    const ahead = code.word("div", PREFETCH_ELEMENTS, this.#pitch);

    const walkBlock = (rows: Interval): void => {
      const isFollowed = code.lt(code.add(code.add(rows.start, rows.length), lanes), end);
      const operands = accesses.map((access, index) =>
        this.#open(access, AREA_BYTES * index, rows, isFollowed),
      );
      const starts = operands.map(({ view }) => code.variable(view.address));
      const reaches = operands.map(({ view }) => code.mul(view.across, ahead));
      eachIn(code, rows, (row) => {
        const [visit, offset] = [visitRow(row), code.variable(0)];
        // A last vector that overlaps the one before has states of its own, which are the same.
        forEachBlock(code, width, lanes, (lane) => {
          const addresses = operands.map(({ view }, at) => code.at(starts[at], lane, view.lane));
          for (const [at, access] of accesses.entries())
            for (let bytes = 0; bytes < lanes * unitOf(access); bytes += LINE_BYTES)
              code.effect(
                { op: "prefetch", offset: bytes, soon: true },
                code.add(addresses[at], reaches[at]),
              );
          visit(({ key }) => addresses[accesses.findIndex((access) => access.key === key)], offset);
          code.advance(offset, this.#layout.bytes);
        });
        for (const [at, { view }] of operands.entries()) code.advance(starts[at], view.across);
      });
      for (const { close } of operands) close();
    };
    code.count(
      end,
      height,
      (start) => walkBlock({ start, length: code.min(code.sub(end, start), height) }),
      first,
    );
  }

  /**
   * An operand itself, if its rows are contiguous, and otherwise an area in scratch. A vector may overrun a short row only
   * into the next ones, if the block `isFollowed` by enough that this walk has yet to take.
   */
  #open(access: Access, area: number, rows: Interval, isFollowed: Word): { view: Side; close(): void } {
    const { code, machine, lanes } = this.vectors;
    const [unit, { start, length }] = [unitOf(access), this.inner];
    const memory = sideOf(this.task, access, [this.outer, rows.start, start]);
    const staged = { address: code.add(code.scratch, area), lane: unit, across: code.mul(this.#pitch, unit) };
    const mayOverrun = code.and(isFollowed, code.eq(memory.across, code.mul(length, unit)));
    const holdsVectors = code.or(code.lt(lanes - 1, length), mayOverrun);
    const isStaged = code.not(code.and(code.eq(memory.lane, unit), holdsVectors));
    const either = (part: keyof Side): Register => code.choose(isStaged, staged[part], memory[part]);
    const view = { address: either("address"), lane: unit, across: either("across") };
    const extent = { length, lines: rows.length };
    if (access.kind === "output")
      return {
        view,
        close: () => code.when(isStaged, () => move(code, machine, unit, memory, staged, extent)),
      };

    const { loadSplat, store } = moverOf(code, unit);
    const repeat = (row: Word): void => {
      const element = loadSplat(code.at(memory.address, row, memory.across));
      for (let lane = 0; lane < lanes; lane += perRegister(machine, unit))
        store(code.at(staged.address, row, staged.across), element, lane * unit);
    };
    code.firstOf([
      [code.not(memory.lane), () => code.count(rows.length, 1, repeat)],
      [isStaged, () => move(code, machine, unit, staged, memory, extent)],
    ]);
    return { view: { ...view, lane: code.choose(memory.lane, unit, 0) }, close() {} };
  }
}
