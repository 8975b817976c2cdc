// Puts source elements into a table at their indices, in order.
import {
  Code,
  elementBytes,
  type Machine,
  type Program,
  type Register,
  type VectorType,
  type Word,
} from "../../schedule/code.js";
import { range } from "../../schedule/vectors.js";
import { type Cursor, type Mover, registerWide, singly, walk, walkInVectors } from "../phases/cursors.js";
import { Grid } from "../phases/grid.js";
import { Phase, Task } from "../phases/phase.js";

/** A task takes some lines, a chunk of their sources, and the places in one range of their tables. */
export const SCATTER_GRID = new Grid(["range", "chunk", "inner", "outer"]);

export const AXES = ["outer", "chunk", "inner"] as const;
type Axis = (typeof AXES)[number];
const PARAMETERS = [
  ...SCATTER_GRID.parameters,
  // Strides, in bytes.
  ...AXES.flatMap((axis) => [`${axis}Index`, `${axis}Source`] as const),
  ...(["index", "source", "table", "tableBytes", "innermost"] as const),
];
type Parameter = (typeof PARAMETERS)[number];

/** What falls outside a task's range goes to one of these places in scratch, which is quicker than a branch. */
const DISCARDS = 64;
export const SCATTER_SCRATCH_BYTES = 8 * DISCARDS;
const UNROLLED = 4;
/** The places of a larger range miss the caches, and are prefetched some turns ahead. */
const NEAR_BYTES = 2 << 20;
const TURNS_AHEAD = 32;

export interface ScatterKind {
  readonly source: VectorType;
  readonly table: VectorType;
  readonly indexBytes: number;
  readonly add: boolean;
}

/** The steps that every loop over sources is made of. */
class Scatterer {
  readonly size: Register;
  readonly placeBytes: Register;

  constructor(
    private readonly task: Task<Parameter>,
    private readonly kind: ScatterKind,
  ) {
    this.size = task.parameter("rangeSize");
    this.placeBytes = task.code.mul(task.parameter("innerSize"), elementBytes(kind.table));
  }

  /** A negative index reads as a large one. A bad one fails the run, and until then stands for the first place. */
  indexAt(address: Word, offset = 0): Register {
    const { code } = this.task;
    const index = code.variable(code.loadUnsigned(address, offset));
    const refuse = (): void => {
      this.task.fault();
      code.assign(index, 0);
    };
    if (this.kind.indexBytes === 8) code.seldom(code.loadUnsigned(address, offset + 4), refuse);
    code.seldom(code.not(code.lt(index, this.size)), refuse);
    return index;
  }

  putOne(source: Word, place: Word): void {
    const { code } = this.task;
    // Processors forward a stored word faster than a lane, which counts where sources in a row meet one place.
    if (this.kind.add && ["i32", "u32"].includes(this.kind.table))
      code.storeUnsigned(place, code.add(code.loadUnsigned(place), code.loadUnsigned(source)));
    else this.put(source, place, singly(code));
  }

  put(source: Word, place: Word, mover: Mover): void {
    const { task, kind } = this;
    const value = mover.convert(mover.load(kind.source, source), kind.table);
    const sum = () =>
      registerWide(task.code, task.machine).apply("add", mover.load(kind.table, place), value);
    mover.store(kind.add ? sum() : value, place);
  }
}

/** (count, then the address and stride of the index, the source and the line, then the range's start and length) */
function putElements(kind: ScatterKind, machine: Machine, isRanged: boolean): Program {
  const code = new Code(isRanged ? "put_in_range" : "put_all", 9);
  const [count, index, indexStride, source, sourceStride, line, lineStride, start, length] = code.args;
  const scatterer = new Scatterer(new Task(code, machine, count, PARAMETERS), kind);
  const unit = elementBytes(kind.table);
  const isInRange = (at: Word): Word => code.lt(code.sub(at, start), length);

  function putNext(offset: number, placeBytes: Word): void {
    const at = scatterer.indexAt(index, offset);
    const place = code.at(line, at, placeBytes);
    const keptOrDiscarded = (): Register =>
      code.choose(isInRange(at), place, code.at(code.scratch, code.and(at, DISCARDS - 1), 8));
    scatterer.putOne(source, isRanged ? keptOrDiscarded() : place);
    code.advance(source, sourceStride);
  }

  function askFor(offset: number): void {
    const at = code.loadUnsigned(index, offset);
    const kept = isRanged ? code.choose(isInRange(at), at, start) : at;
    code.effect({ op: "prefetch", offset: 0, soon: false }, code.at(line, kept, unit));
  }

  // Along a dense line, most strides are known.
  const isDense = code.and(code.eq(indexStride, kind.indexBytes), code.eq(scatterer.placeBytes, unit));
  const turns = code.choose(code.and(isDense, code.not(lineStride)), code.word("div", count, UNROLLED), 0);
  const isFar = machine.streams ? code.lt(NEAR_BYTES / unit, length) : 0;
  const prefetching = code.choose(isFar, code.excess(turns, TURNS_AHEAD), 0);
  code.count(turns, 1, (turn) => {
    code.when(code.lt(turn, prefetching), () => {
      for (const step of range(UNROLLED)) askFor((TURNS_AHEAD * UNROLLED + step) * kind.indexBytes);
    });
    for (const step of range(UNROLLED)) putNext(step * kind.indexBytes, unit);
    code.advance(index, UNROLLED * kind.indexBytes);
  });
  code.count(code.sub(count, code.mul(turns, UNROLLED)), 1, () => {
    putNext(0, scatterer.placeBytes);
    code.advance(index, indexStride);
    code.advance(line, lineStride);
  });
  return code.finish();
}

export const scatterPhase = (kind: ScatterKind): Phase<Parameter> =>
  new Phase(`scatter ${Object.values(kind)}`, PARAMETERS, (task) => emitScatter(task, kind));

function emitScatter(task: Task<Parameter>, kind: ScatterKind): void {
  const { code, machine } = task;
  const blocks = SCATTER_GRID.blocksOf(task);
  const { range: places, chunk, inner, outer } = blocks;
  const scatterer = new Scatterer(task, kind);
  const { size, placeBytes } = scatterer;
  const tableStrides = { outer: code.mul(size, placeBytes), chunk: 0, inner: elementBytes(kind.table) };

  /** The index, the source and the table, from the start of the task's block of an axis. */
  function along(axis: Axis, addresses: readonly Word[]): Cursor[] {
    const strides = [task.parameter(`${axis}Index`), task.parameter(`${axis}Source`), tableStrides[axis]];
    return strides.map((stride, at) => ({
      address: code.at(addresses[at], blocks[axis].start, stride),
      stride,
    }));
  }

  /** Neighbouring lines share one index. */
  function putRow(starts: readonly Word[]): void {
    const index = scatterer.indexAt(starts[0]);
    code.when(code.lt(code.sub(index, places.start), places.length), () => {
      const [, source, table] = along("inner", starts.with(2, code.at(starts[2], index, placeBytes)));
      const cursors = [
        { ...source, type: kind.source },
        { ...table, type: kind.table },
      ];
      walkInVectors(registerWide(code, machine), inner.length, cursors, ([from, to], mover) =>
        scatterer.put(from, to, mover),
      );
    });
  }

  /** The loops may be nested in any order, since each keeps the order within a line. */
  function putNested(starts: readonly Word[], [axis, ...faster]: readonly Axis[]): void {
    const cursors = along(axis, starts);
    if (faster.length > 0) {
      walk(code, blocks[axis].length, cursors, (addresses) => putNested(addresses, faster));
      return;
    }
    const args = [
      blocks[axis].length,
      ...cursors.flatMap(({ address, stride }) => [address, stride]),
      places.start,
      places.length,
    ];
    code.when(
      code.eq(places.length, size),
      () => code.call(putAll, ...args),
      () => code.call(putInRange, ...args),
    );
  }

  const [putAll, putInRange] = [false, true].map((isRanged) => putElements(kind, machine, isRanged));
  const table = code.at(task.parameter("table"), chunk.index, task.parameter("tableBytes"));
  const first = [task.parameter("index"), task.parameter("source"), table];
  const isInnermost = (axis: Axis): Word => code.eq(task.parameter("innermost"), AXES.indexOf(axis));
  code.firstOf([
    [isInnermost("outer"), () => putNested(first, ["inner", "chunk", "outer"])],
    [isInnermost("chunk"), () => putNested(first, ["outer", "inner", "chunk"])],
    [task.parameter("innerIndex"), () => putNested(first, AXES)],
    [
      1,
      () =>
        walk(code, outer.length, along("outer", first), (starts) =>
          walk(code, chunk.length, along("chunk", starts), putRow),
        ),
    ],
  ]);
}
