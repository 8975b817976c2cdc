// What the parts of the schedule share while one kernel is laid out.
import { type Access, type Expr, reachable, type Sweep } from "@opfuse/codegen/internal";
import { CACHE_LINE, CONTROL, type Counts, type Slots } from "./block.js";
import { Code, type Machine, type Register, type Word } from "./code.js";
import { StateLayout } from "./folds.js";
import { Packs, vectorType } from "./packs.js";
import { Scope } from "./scope.js";

/** The choices that shape a kernel's code. Everything else about a launch is a parameter. */
export interface Variant {
  readonly lanes: number;
  /**
   * - `along`: the lanes are consecutive elements of one scan
   * - `across`: each lane is a scan of its own
   * - `pipelined`: along, but each run is scanned alone and corrected later, so threads can share one long scan
   */
  readonly scan: "along" | "across" | "pipelined";
  readonly reduction: "along" | "across";
}

/** The most elements in a run. Pipelined runs are longer, as each ends in a hand-over between threads. */
export const maxStrip = ({ scan }: Variant): number => (scan === "pipelined" ? 8192 : 2048);

/** After this many spins the awaited thread has probably lost its core, and should be offered this one. */
const PATIENCE = 10_000;

export const alignUp = (bytes: number, to = CACHE_LINE): number => Math.ceil(bytes / to) * to;

export function rootsOf({ scans, stores, reductions, reducedStores }: Sweep): Expr[] {
  const folds = [...scans, ...reductions].flatMap(({ element, identity, combined }) => [
    ...element,
    ...identity,
    ...combined,
  ]);
  return [...folds, ...[...stores, ...reducedStores].map(({ value }) => value)];
}

export class Frame {
  readonly code = new Code();
  readonly packs: Packs;
  /** Holds everything that is the same for all elements. */
  readonly scope: Scope;
  readonly carries: StateLayout;
  readonly accumulators: StateLayout;
  /** Each stream's address, or index, at the start of the current run. */
  readonly cursors: readonly Register[];
  scratchBytes = 0;

  constructor(
    readonly sweep: Sweep,
    readonly variant: Variant,
    readonly slots: Slots,
    machine: Machine,
  ) {
    const { code } = this;
    this.packs = new Packs(code, machine, variant.lanes);
    this.carries = new StateLayout(
      this.packs,
      sweep.scans.map(({ outcome }) => outcome),
    );
    this.accumulators = new StateLayout(
      this.packs,
      sweep.reductions.map(({ outcome }) => outcome),
    );
    this.cursors = Array.from({ length: slots.cursors }, () => code.variable(0));
    this.scope = new Scope(this.packs, (expr) => {
      const { index } = expr as Extract<Expr, { op: "scalar" }>;
      return this.packs.loadSplat(vectorType(expr.type), code.block, 8 * slots.scalar(index));
    });
    this.scope.values([...reachable(rootsOf(sweep))].filter(({ uniform }) => uniform));
  }

  slot(slot: number, base: Word = this.code.block): Register {
    return this.code.value("word", { op: "loadParameter", offset: 8 * slot }, base);
  }

  count(name: keyof Counts): Register {
    return this.slot(this.slots.count(name));
  }

  ofStream(stream: Access, field: Parameters<Slots["stream"]>[1]): Register {
    return this.slot(this.slots.stream(this.sweep.accesses.indexOf(stream), field));
  }

  cursor(stream: Access): Register {
    return this.cursors[this.sweep.accesses.indexOf(stream)];
  }

  control(name: keyof typeof CONTROL): Register {
    return this.code.add(this.code.block, CONTROL[name]);
  }

  /** The `index`th item of one of the areas that tasks share. */
  shared(area: Extract<keyof Counts, `${string}At`>, index: Word, itemBytes: Word): Register {
    return this.code.at(this.code.add(this.code.block, this.count(area)), index, itemBytes);
  }

  /** Room of this thread's own. The extra line keeps areas of equal size from falling on the same cache sets. */
  reserve(bytes: number): Register {
    const address = this.code.add(this.code.scratch, this.scratchBytes);
    this.scratchBytes += alignUp(bytes) + CACHE_LINE;
    return address;
  }

  atomicLoad(address: Word): Register {
    return this.code.value("word", { op: "atomicLoad" }, address);
  }

  /** Tasks are taken in order and wait only for earlier ones, so this always ends. */
  awaitTurn(counter: Word, turn: Word): void {
    const { code } = this;
    const spins = code.variable(0);
    code.while(
      () =>
        code.word(
          "and",
          code.word("ne", this.atomicLoad(counter), turn),
          code.eq(this.atomicLoad(this.control("stop")), 0),
        ),
      () => {
        code.advance(spins, 1);
        code.when(code.lt(PATIENCE, spins), () => code.effect({ op: "pause" }, this.control("stop")));
      },
    );
  }
}
