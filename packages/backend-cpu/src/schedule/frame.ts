// What the parts of the schedule share while one kernel is laid out.
import { type Access, type Expr, reachable, type StagedSweep } from "@opfuse/codegen/internal";
import { alignUp, CONTROL, type Field, LINE_BYTES, OWN_CURSORS, type Setting, type Slots } from "./block.js";
import { Code, type Machine, type Register, type Word } from "./code.js";
import { StateLayout } from "./folds.js";
import { Header, viewAt } from "./header.js";
import { constantsAmong, elementsOf, passOf, planStages, type StagePlan } from "./recall.js";
import { Scope } from "./scope.js";
import type { StagingNeeds } from "./staging.js";
import type { Variant } from "./variant.js";
import { Vectors, vectorType } from "./vectors.js";

/** After this many spins the awaited thread has probably lost its core, and should be offered this one. */
const PATIENCE = 10_000;

export function everyExprOf({ stages, total }: StagedSweep): Set<Expr> {
  const folds = [
    ...stages.flatMap(({ scans, reductions }) => [...scans, ...reductions]),
    ...total.reductions,
  ];
  const stores = [
    ...stages.flatMap(({ stores, reducedStores }) => [...stores, ...reducedStores]),
    ...total.stores,
  ];
  return reachable([
    ...elementsOf(folds),
    ...folds.flatMap(({ identity, combined }) => [...identity, ...combined]),
    ...stores.map(({ value }) => value),
  ]);
}

export class Frame extends Header {
  readonly vectors: Vectors;
  /** Holds everything that is the same for all elements. */
  readonly scope: Scope;
  readonly stages: readonly StagePlan[];
  readonly staging: StagingNeeds;
  /** Its scanned axis may be cut into segments: it is chained, or has windows or delays. */
  readonly hasSegments: boolean;
  /** What lies in each slot of a tile's states, and what is saved for each vector of elements. */
  readonly carries: StateLayout;
  readonly accumulators: StateLayout;
  readonly spills: StateLayout;
  readonly totals: StateLayout;
  /** The scratch whose size is known here. The launch lays out the rest after it. */
  scratchBytes: number;

  constructor(
    readonly sweep: StagedSweep,
    readonly variant: Variant,
    readonly slots: Slots,
    machine: Machine,
  ) {
    super(new Code());
    const stages = planStages(sweep.stages);
    const vectors = new Vectors(this.code, machine, variant.lanes);
    const layout = (parts: (stage: StagePlan) => readonly (readonly Expr[])[]): StateLayout =>
      new StateLayout(vectors, stages.flatMap(parts).flat());
    this.stages = stages;
    this.vectors = vectors;
    this.carries = layout(({ scans }) => scans.map(({ outcome }) => outcome));
    this.accumulators = layout(({ reductions, rowValues }) => [
      ...reductions.map(({ outcome }) => outcome),
      rowValues,
    ]);
    this.spills = layout((stage) =>
      variant.pipelined
        ? stage.scans.map((_, index) => passOf(stage, index, variant.chained).saves)
        : [stage.saves],
    );
    this.totals = new StateLayout(
      vectors,
      sweep.total.reductions.flatMap(({ outcome }) => outcome),
    );
    this.hasSegments = variant.chained || stages.some(({ scans }) => scans.some(({ span }) => span));
    const isShifted = sweep.accesses.some((access) => access.kind === "input" && access.shifts);
    this.staging = {
      machine,
      lanes: variant.lanes,
      transposes: variant.transposes,
      flat: variant.flat,
      backward: variant.backward,
      spacings: variant.spacings,
      overreaches: this.hasSegments || isShifted,
    };
    this.scratchBytes = viewAt(slots.cursors);

    this.scope = new Scope(vectors, (expr) =>
      expr.op === "scalar"
        ? vectors.loadSplat(vectorType(expr.type), this.code.block, 8 * slots.scalar(expr.index))
        : vectors.splat(this.of((expr as Extract<Expr, { op: "read" }>).access, "start")),
    );
    this.scope.values([...constantsAmong(everyExprOf(sweep), new Set())]);
  }

  numberOf({ key }: Access): number {
    return this.sweep.accesses.findIndex((access) => access.key === key);
  }

  isMirrored(access: Access): boolean {
    return this.variant.mirrored.includes(this.numberOf(access));
  }

  /** The elements that follow one another in the lanes of this tile. */
  rowLength(): Register {
    const width = this.extent("width");
    return this.variant.flat ? this.code.mul(width, this.extent("height")) : width;
  }

  record(access: Access): Register {
    return this.code.add(this.code.block, 8 * this.slots.record(this.numberOf(access)));
  }

  of(access: Access, name: Field): Register {
    return this.field(this.record(access), name);
  }

  view(access: Access): Register {
    return this.inScratch(viewAt(this.numberOf(access)));
  }

  cursor(name: (typeof OWN_CURSORS)[number]): Register {
    return this.get(this.inScratch(viewAt(this.sweep.accesses.length + OWN_CURSORS.indexOf(name))), "cursor");
  }

  control(name: keyof typeof CONTROL): Register {
    return this.code.add(this.code.block, CONTROL[name]);
  }

  /** The `index`th item of one of the areas that tasks share. */
  shared(area: Extract<Setting, `${string}At`>, index: Word, itemBytes: Word): Register {
    return this.code.at(this.code.add(this.code.block, this.setting(area)), index, itemBytes);
  }

  /** The `index`th item of one of this thread's own areas. */
  own(area: Extract<Setting, `${string}At`>, index: Word, itemBytes: Word): Register {
    return this.code.at(this.inScratch(this.setting(area)), index, itemBytes);
  }

  /** A little room of this thread's own, from the start of a cache line. */
  reserve(bytes: number): Register {
    this.scratchBytes = alignUp(this.scratchBytes, LINE_BYTES) + bytes;
    return this.inScratch(this.scratchBytes - bytes);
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
        code.and(
          code.word("ne", this.atomicLoad(counter), turn),
          code.not(this.atomicLoad(this.control("stop"))),
        ),
      () => {
        code.advance(spins, 1);
        code.when(code.lt(PATIENCE, spins), () => code.effect({ op: "pause" }, this.control("stop")));
      },
    );
  }
}
