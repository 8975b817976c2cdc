// The code of folds by groups. A line is cut into parts, and each part of each line has a table of states.
import type { Access, Expr, Store, SweepFold } from "@opfuse/codegen/internal";
import { unitOf } from "../schedule/block.js";
import type { Register, Word } from "../schedule/code.js";
import { copyElements } from "../schedule/copies.js";
import { assign, combine, type State, scanLanes, stateOf, variables } from "../schedule/folds.js";
import { Scope } from "../schedule/scope.js";
import { narrowOf } from "../schedule/tile.js";
import { typeOf, type Vector, type Vectors, vectorType } from "../schedule/vectors.js";
import { registerWide } from "./cursors.js";
import { Grid } from "./grid.js";
import { bytesOfPart, GroupTable } from "./group-table.js";
import { Phase, type Task } from "./phase.js";

/** A fold, lowered as a scan of a whole axis. */
export interface LoweredFold {
  readonly key: string;
  readonly fold: SweepFold;
  /** The operands that its elements read, after the ids. */
  readonly inputs: readonly Access[];
  readonly stores: readonly Store[];
}

/** An operand's first element and its strides, in bytes. */
export const OPERAND_FIELDS = ["first", "outer", "along", "inner"] as const;
export const fieldOf = ({ key }: Access, field: (typeof OPERAND_FIELDS)[number]): string => `${key} ${field}`;

/** Elements are staged and folded so many at a time. */
const BLOCK = 256;
const AREA_BYTES = 8 * BLOCK;

export const groupScratchBytes = ({ fold, inputs, stores }: LoweredFold): number =>
  AREA_BYTES * (inputs.length + stores.length + 2 * fold.outcome.length);

export const ELEMENT_GRID = new Grid(["part", "inner", "outer"]);
export const ENTRY_GRID = new Grid(["group", "inner", "outer"]);

function groupPhase(
  lowered: LoweredFold,
  name: string,
  own: readonly string[],
  emit: (task: Task<string>) => void,
) {
  const operands = [...lowered.inputs, ...lowered.stores.map(({ access }) => access)];
  const fields = operands.flatMap((access) => OPERAND_FIELDS.map((field) => fieldOf(access, field)));
  return new Phase(`${name} ${lowered.key}`, [...own, "tables", "tableBytes", "parts", ...fields], emit);
}

/** What the tasks of every phase know of one line. */
class Line {
  constructor(
    private readonly task: Task<string>,
    private readonly outer: Word,
    private readonly inner: Word,
  ) {}

  /** The element at `position`. */
  of(access: Access, position: Word): Register {
    const { code } = this.task;
    const [first, outer, along, inner] = OPERAND_FIELDS.map((field) =>
      this.task.parameter(fieldOf(access, field)),
    );
    return code.at(code.at(code.at(first, this.outer, outer), this.inner, inner), position, along);
  }

  table(part: Word): Register {
    const { task } = this;
    const line = task.code.at(this.inner, this.outer, task.parameter("innerSize"));
    const index = task.code.at(part, line, task.parameter("parts"));
    return task.code.at(task.parameter("tables"), index, task.parameter("tableBytes"));
  }
}

function eachIn(
  { code }: Task<string>,
  { start, length }: { start: Word; length: Word },
  body: (at: Register) => void,
) {
  code.count(code.add(start, length), 1, body, start);
}

const finished = (scope: Scope, { fold }: LoweredFold, state: State, { value }: Store): Vector =>
  scope.child().bind(fold.outcome, state).value(value);

const storeVector = (vectors: Vectors, access: Access, vector: Vector, address: Word): void =>
  vectors.store("store", vector, address, 0, narrowOf(access, typeOf(vector)));

/**
 * Folds a stretch of each part into its table. `absorb` notes which entries it used, and `scan` stores each result.
 * The tables last, so a long part takes several rounds.
 */
export function elementPhase(lowered: LoweredFold, role: "absorb" | "scan"): Phase {
  const own = [...ELEMENT_GRID.parameters, "count", "done", "round", "origin", "direction"];
  return groupPhase(lowered, role, own, (task) => {
    const { code } = task;
    const { part, inner, outer } = ELEMENT_GRID.blocksOf(task);
    const first = code.add(part.start, task.parameter("done"));
    const end = code.min(code.add(first, task.parameter("round")), code.add(part.start, part.length));
    // Neighbouring lines take turns at a block, since they may share its cache lines.
    const foldBlock = (outerAt: Word, start: Word): void =>
      eachIn(task, inner, (innerAt) => {
        const line = new Line(task, outerAt, innerAt);
        const length = code.min(code.sub(end, start), BLOCK);
        new BlockFold(task, lowered, role, line.table(part.index)).emit(line, start, length);
      });
    eachIn(task, outer, (outerAt) => code.count(end, BLOCK, (start) => foldBlock(outerAt, start), first));
  });
}

/** Elements are made and finished in whole vectors. Only the combiner has to take them one by one. */
class BlockFold {
  readonly #vectors: Vectors;
  readonly #table: GroupTable;
  readonly #stores: readonly Store[];
  /** For each part of the state, a block of the elements and a block of the outcomes. */
  readonly #elements: readonly Register[];
  readonly #outcomes: readonly Register[];
  #areas = 0;

  constructor(
    private readonly task: Task<string>,
    private readonly lowered: LoweredFold,
    private readonly role: "absorb" | "scan",
    private readonly entries: Word,
  ) {
    this.#vectors = registerWide(task.code, task.machine);
    this.#table = new GroupTable(lowered.fold);
    this.#stores = role === "scan" ? lowered.stores : [];
    [this.#elements, this.#outcomes] = [0, 1].map(() => lowered.fold.outcome.map(() => this.#newArea()));
  }

  #newArea(): Register {
    return this.task.code.add(this.task.code.scratch, AREA_BYTES * this.#areas++);
  }

  emit(line: Line, start: Word, length: Word): void {
    const { task, lowered } = this;
    const { code } = task;
    const vectors = this.#vectors;
    const blocks = new Map(
      [...lowered.inputs, ...this.#stores.map(({ access }) => access)].map((access) => [
        access.key,
        this.#blockOf(access, line.of(access, start), length),
      ]),
    );
    const blockOf = ({ key }: Access) => blocks.get(key) as OperandBlock;
    const addressOf = (access: Access, at: Word): Register =>
      code.at(blockOf(access).address, at, unitOf(access));
    const eachVector = (body: (at: Register) => void): void => code.count(length, vectors.lanes, body);
    const direction = task.parameter("direction");
    const scopeAt = (at: Word): Scope =>
      new Scope(vectors, (expr) => {
        const { access } = expr as Extract<Expr, { op: "read" }>;
        const type = vectorType(expr.type);
        if (access.kind !== "index")
          return vectors.load(type, addressOf(access, at), 0, narrowOf(access, type));
        const position = code.at(task.parameter("origin"), code.add(start, at), direction);
        const spread = vectors.apply("mul", vectors.laneNumbers(), vectors.splat(direction));
        return vectors.apply("add", vectors.splat(position), spread);
      });

    for (const access of lowered.inputs) blockOf(access).stage();
    eachVector((at) => this.#save(this.#elements, at, stateOf(scopeAt(at), lowered.fold.element)));
    eachVector((at) =>
      this.#foldVector(scopeAt(at), addressOf(lowered.inputs[0], at), at, code.sub(length, at)),
    );
    for (const store of this.#stores) {
      eachVector((at) => {
        const result = finished(scopeAt(at), lowered, this.#saved(this.#outcomes, at, "load"), store);
        storeVector(vectors, store.access, result, addressOf(store.access, at));
      });
      blockOf(store.access).stage();
    }
  }

  /** The operand itself if it is contiguous and in whole vectors, and otherwise an area in scratch. */
  #blockOf(access: Access, first: Word, length: Word): OperandBlock {
    const { code } = this.task;
    const [unit, area] = [unitOf(access), this.#newArea()];
    const stride = this.task.parameter(fieldOf(access, "along"));
    const inPlace = code.and(code.eq(stride, unit), code.not(code.word("rem", length, this.#vectors.lanes)));
    const [memory, staged] = [
      { address: first, lane: stride, across: 0 },
      { address: area, lane: unit, across: 0 },
    ];
    const copy = (): void =>
      copyElements(code, unit, access.kind === "input" ? [staged, memory] : [memory, staged], [length, 1]);
    return { address: code.choose(inPlace, first, area), stage: () => code.when(code.not(inPlace), copy) };
  }

  #places(areas: readonly Register[], at: Word): Register[] {
    return this.lowered.fold.outcome.map((part, index) =>
      this.task.code.at(areas[index], at, bytesOfPart(part)),
    );
  }

  #save(areas: readonly Register[], at: Word, state: State): void {
    for (const [part, place] of this.#places(areas, at).entries())
      this.#vectors.store("store", state[part], place);
  }

  #saved(areas: readonly Register[], at: Word, how: "load" | "loadSplat"): State {
    const { outcome } = this.lowered.fold;
    return this.#places(areas, at).map((place, part) =>
      this.#vectors[how](vectorType(outcome[part].type), place, 0),
    );
  }

  /** Runs `update` on a group's entry, unless the id is out of range. */
  #withEntry(id: Word, update: (entry: Register) => void): void {
    const { code } = this.task;
    const visit = (): void => {
      const entry = code.at(this.entries, id, this.#table.entryBytes);
      update(entry);
      if (this.role === "absorb") this.#table.markUsed(this.#vectors, entry, 1);
    };
    code.when(code.lt(id, this.task.parameter("count")), visit, () => this.task.fault());
  }

  #foldVector(scope: Scope, ids: Word, first: Word, left: Word): void {
    const { code } = this.task;
    const [vectors, table, { fold }] = [this.#vectors, this.#table, this.lowered];
    // In a run of one group, each element would wait for the one before to go through memory.
    const inOneGroup = (entry: Word): void => {
      const carry = variables(vectors, table.load(vectors, entry));
      const scanned = scanLanes(scope.child(), fold, carry, this.#saved(this.#elements, first, "load"));
      table.store(vectors, entry, carry);
      if (this.role === "scan") this.#save(this.#outcomes, first, scanned);
    };
    const one = (lane: Word): void =>
      this.#withEntry(code.loadUnsigned(code.at(ids, lane, 4)), (entry) => {
        const at = code.add(first, lane);
        const state = combine(
          scope,
          fold,
          table.load(vectors, entry),
          this.#saved(this.#elements, at, "loadSplat"),
        );
        table.store(vectors, entry, state);
        if (this.role === "absorb") return;
        for (const [part, place] of this.#places(this.#outcomes, at).entries())
          code.effect({ op: "storeFirst", offset: 0 }, place, state[part][0]);
      });
    const alike = vectors.compare("eq", vectors.load("i32", ids), vectors.loadSplat("i32", ids, 0));
    code.when(
      code.or(vectors.any(vectors.not(alike)), code.lt(left, vectors.lanes)),
      () => code.count(code.min(left, vectors.lanes), 1, one),
      () => this.#withEntry(code.loadUnsigned(ids), inOneGroup),
    );
  }
}

interface OperandBlock {
  readonly address: Register;
  /** Copies an input in, or an output out, if it is not used in place. */
  stage(): void;
}

/**
 * Goes through each group's entries in the order of the parts, and leaves in each what came before it.
 * With `joins` at 0 that is the identity, which clears them. If `finishes`, it stores the result of them all.
 */
export function entryPhase(lowered: LoweredFold, finishes: boolean): Phase {
  return groupPhase(lowered, `entries ${finishes}`, [...ENTRY_GRID.parameters, "joins"], (task) => {
    const { code } = task;
    const { fold, stores } = lowered;
    const [vectors, table] = [registerWide(code, task.machine), new GroupTable(fold)];
    const { group, inner, outer } = ENTRY_GRID.blocksOf(task);
    const joins = task.parameter("joins");
    const scope = new Scope(vectors, () => []);
    const identity = stateOf(scope, fold.identity);

    function visit(line: Line, id: Word): void {
      const total = variables(vectors, identity);
      const entry = code.variable(code.at(line.table(0), id, table.entryBytes));
      code.count(task.parameter("parts"), 1, () => {
        const before = variables(vectors, total);
        const join = (): void =>
          assign(vectors, total, combine(scope, fold, before, table.load(vectors, entry)));
        code.when(joins, () => code.when(table.isUsed(vectors, entry), join));
        table.store(vectors, entry, before);
        table.markUsed(vectors, entry, 0);
        code.advance(entry, task.parameter("tableBytes"));
      });
      if (!finishes) return;
      code.when(joins, () => {
        for (const store of stores) {
          storeVector(vectors, store.access, finished(scope, lowered, total, store), code.scratch);
          code.copy(line.of(store.access, id), code.scratch, unitOf(store.access));
        }
      });
    }

    eachIn(task, outer, (outerAt) =>
      eachIn(task, inner, (innerAt) =>
        eachIn(task, group, (id) => visit(new Line(task, outerAt, innerAt), id)),
      ),
    );
  });
}
