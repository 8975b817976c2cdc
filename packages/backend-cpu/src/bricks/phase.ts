// The kernel of a sweep in bricks. They are numbered through their loops, and a task takes consecutive ones.
import type { Access, Expr, StagedSweep } from "@opfuse/codegen/internal";
import { registerWide } from "../routines/phases/cursors.js";
import { Phase, type Task } from "../routines/phases/phase.js";
import { LINE_BYTES, unitOf } from "../schedule/block.js";
import type { Word } from "../schedule/code.js";
import { everyExprOf } from "../schedule/frame.js";
import { constantsAmong, planStages, type StagePlan } from "../schedule/recall.js";
import { Scope } from "../schedule/scope.js";
import { range, type Vector, type Vectors, vectorType } from "../schedule/vectors.js";
import {
  type Alignment,
  type Brick,
  Footprint,
  loopsOf,
  rowLengthOf,
  rowVectorsOf,
  setbackOf,
} from "./brick.js";
import { Input } from "./input.js";
import type { Site } from "./operand.js";
import { Output } from "./output.js";
import { emitRows } from "./rows.js";

const SETTINGS = ["bricks", "taskBricks", "streams", "scalars"] as const;
/** The numbers are those of an axis and of an access. */
export type Parameter =
  (typeof SETTINGS)[number] | `${"size" | "start" | "ahead"} ${number}` | `stride ${number} ${number}`;

/** For each access. An index has none. */
type Operands = readonly (Input | Output | undefined)[];

/** All that the code depends on, beside the sweep. */
interface Pattern {
  readonly extents: readonly number[];
  readonly loops: readonly number[];
  readonly alignment?: Alignment;
  readonly setbacks: readonly number[];
  readonly rowLength: number;
  readonly scanLength: number;
  readonly footprints: readonly Footprint[];
  /** Whether each access moves with the innermost loop. */
  readonly moves: readonly boolean[];
  /** For each access that is an index, its first value. */
  readonly firstIndices: readonly number[];
}

export function brickPhase(
  structure: string,
  sweep: StagedSweep,
  brick: Brick,
  offsets: readonly number[],
): Phase<Parameter> {
  const [axes, accesses] = [range(brick.axes.length), range(sweep.accesses.length)];
  const pattern: Pattern = {
    extents: brick.extents,
    loops: loopsOf(brick),
    alignment: brick.alignment,
    setbacks: axes.map((axis) => setbackOf(brick, axis)),
    rowLength: rowLengthOf(brick),
    scanLength: brick.axes.find(({ role }) => role === "scanned")?.size ?? 1,
    footprints: accesses.map((access) => new Footprint(brick, access)),
    moves: brick.axes[loopsOf(brick)[0]].strides.map((stride) => stride !== 0),
    firstIndices: sweep.accesses.map(({ kind }, access) => (kind === "index" ? offsets[access] : 0)),
  };
  const parameters: Parameter[] = [
    ...SETTINGS,
    ...axes.map((axis) => `size ${axis}` as const),
    ...accesses.flatMap((access) => [`start ${access}`, `ahead ${access}`] as const),
    ...axes.flatMap((axis) => accesses.map((access) => `stride ${axis} ${access}` as const)),
  ];
  return new Phase(`${structure} ${JSON.stringify(pattern)}`, parameters, (task) =>
    new Bricklayer(task, sweep, pattern).emit(),
  );
}

class Bricklayer {
  readonly #vectors: Vectors;
  readonly #constants: Scope;
  readonly #stages: readonly StagePlan[];
  readonly #rowVectors: readonly number[][][];
  /** For each access, along each axis. */
  readonly #strides: readonly Word[][];

  constructor(
    private readonly task: Task<Parameter>,
    private readonly sweep: StagedSweep,
    private readonly pattern: Pattern,
  ) {
    const vectors = registerWide(task.code, task.machine);
    this.#vectors = vectors;
    this.#stages = planStages(sweep.stages);
    this.#rowVectors = rowVectorsOf(pattern.extents, pattern.rowLength, vectors.lanes);
    this.#constants = new Scope(vectors, (expr) =>
      expr.op === "scalar"
        ? vectors.loadSplat(vectorType(expr.type), task.parameter("scalars"), 8 * expr.index)
        : this.#index(this.#numberRead(expr), 0),
    );
    this.#constants.values([...constantsAmong(everyExprOf(sweep), new Set())]);
    this.#strides = sweep.accesses.map((_, access) =>
      pattern.extents.map((_, axis) => task.parameter(`stride ${axis} ${access}`)),
    );
  }

  #numberOf({ key }: Access): number {
    return this.sweep.accesses.findIndex((access) => access.key === key);
  }

  #numberRead(expr: Expr): number {
    return this.#numberOf((expr as Extract<Expr, { op: "read" }>).access);
  }

  #index(access: number, step: number): Vector {
    const { firstIndices, footprints } = this.pattern;
    const footprint = footprints[access];
    return this.#vectors.constant(
      "i32",
      firstIndices[access] + footprint.locate(step).offset - footprint.first,
    );
  }

  #turnsAlong(axis: number): Word {
    const { code } = this.task;
    const [extent, setback] = [this.pattern.extents[axis], this.pattern.setbacks[axis]];
    return code.word("div", code.add(this.task.parameter(`size ${axis}`), setback + extent - 1), extent);
  }

  /** The steps back from the start of an innermost loop to where the aligned output is on a line. */
  #setbackAt(addresses: readonly Word[]): Word | undefined {
    if (!this.pattern.alignment) return undefined;
    const { code } = this.task;
    const { access, period, inverse } = this.pattern.alignment;
    const place = code.word("shiftRight", addresses[access], Math.log2(LINE_BYTES / period));
    return code.and(code.mul(place, inverse), period - 1);
  }

  /** Gives what moves each access's address to some turn of a loop. */
  #mover(axis: number): (addresses: readonly Word[], turn: Word, setback?: Word) => Word[] {
    const { code } = this.task;
    const extent = this.pattern.extents[axis];
    const last = code.sub(this.task.parameter(`size ${axis}`), extent);
    return (addresses, turn, setback) => {
      const steps = code.mul(turn, extent);
      const start = code.min(setback === undefined ? steps : code.excess(steps, setback), last);
      return addresses.map((address, access) => code.at(address, start, this.#strides[access][axis]));
    };
  }

  emit(): void {
    const { task } = this;
    const { code } = task;
    const [inner, ...outer] = this.pattern.loops;
    const next = code.variable(code.mul(task.index, task.parameter("taskBricks")));
    const end = code.min(code.add(next, task.parameter("taskBricks")), task.parameter("bricks"));
    const [turns, move] = [this.#turnsAlong(inner), this.#mover(inner)];
    const distances = this.sweep.accesses.map((_, access) => task.parameter(`ahead ${access}`));
    const mayStream = task.parameter("streams");
    code.while(
      () => code.lt(next, end),
      () => {
        const first = code.word("rem", next, turns);
        let rest = code.word("div", next, turns);
        let addresses: Word[] = this.sweep.accesses.map((_, access) => task.parameter(`start ${access}`));
        for (const axis of outer) {
          addresses = this.#mover(axis)(addresses, code.word("rem", rest, this.#turnsAlong(axis)));
          rest = code.word("div", rest, this.#turnsAlong(axis));
        }
        const count = code.min(code.sub(turns, first), code.sub(end, next));
        code.advance(next, count);
        const unmoving = addresses.map((address, access) => this.#readIfUnmoving(access, address));
        const setback = this.#setbackAt(addresses);
        const emitBrick = (turn: Word): void => {
          const operands = move(addresses, turn, setback).map((address, access) => {
            const [{ kind }, site] = [this.sweep.accesses[access], this.#site(access, address)];
            if (kind === "output") return new Output(this.#vectors, site, mayStream);
            return kind === "input"
              ? (unmoving[access] ?? new Input(this.#vectors, site, this.#rowVectors.flat()))
              : undefined;
          });
          const prefetch = this.#prefetcher(operands, distances);
          for (const rows of this.#rowVectors) this.#emitRows(operands, rows, prefetch);
        };
        code.count(code.add(first, count), 1, emitBrick, first);
      },
    );
  }

  #site(number: number, address: Word): Site {
    const [access, footprint] = [this.sweep.accesses[number], this.pattern.footprints[number]];
    return { access, footprint, unit: unitOf(access), address, strides: this.#strides[number] };
  }

  /** An input that is the same for every brick of the innermost loop is put into lanes before that. */
  #readIfUnmoving(number: number, address: Word): Input | undefined {
    const access = this.sweep.accesses[number];
    if (access.kind !== "input" || this.pattern.moves[number]) return undefined;
    const input = new Input(this.#vectors, this.#site(number, address), this.#rowVectors.flat());
    const { type } = [...everyExprOf(this.sweep)].find(
      (expr) => expr.op === "read" && expr.access.key === access.key,
    ) as Expr;
    for (const positions of this.#rowVectors.flat()) input.read(vectorType(type), positions);
    return input;
  }

  /** Gives what each step of each stage does. Prefetches that came all at once would stall, and then leave memory idle. */
  #prefetcher(operands: Operands, distances: readonly Word[]): () => void {
    const parts = this.#rowVectors.length * this.#stages.length * this.pattern.rowLength;
    let part = 0;
    return () => {
      for (const [access, input] of operands.entries())
        if (input instanceof Input && this.pattern.moves[access])
          input.prefetch(distances[access], part, parts);
      part++;
    };
  }

  #emitRows(operands: Operands, rows: readonly number[][], prefetch: () => void): void {
    const steps = rows.map((positions, step) => ({
      prefetch,
      startsScan: step % this.pattern.scanLength === 0,
      read: (expr: Expr) => {
        const access = this.#numberRead(expr);
        const input = operands[access] as Input | undefined;
        return input?.read(vectorType(expr.type), positions) ?? this.#index(access, step);
      },
      write: (access: Access, vector: Vector) =>
        (operands[this.#numberOf(access)] as Output).write(vector, positions),
    }));
    emitRows(this.#constants, this.#stages, steps);
    for (const operand of operands) if (operand instanceof Output) operand.flush();
  }
}
