// Puts source elements into a table at their indices, in order.
import { elementBytes, type Register, type VectorType, type Word } from "../schedule/code.js";
import { type Cursor, type Mover, registerWide, singly, walk, walkInVectors } from "./cursors.js";
import { Grid } from "./grid.js";
import { Phase, type Task } from "./phase.js";

/** A task takes some lines, a chunk of their sources, and the places in one range of their tables. */
export const SCATTER_GRID = new Grid(["range", "chunk", "inner", "outer"]);

const AXES = ["outer", "chunk", "inner"] as const;
const PARAMETERS = [
  ...SCATTER_GRID.parameters,
  // Strides, in bytes.
  ...AXES.flatMap((axis) => [`${axis}Index`, `${axis}Source`] as const),
  ...(["index", "source", "table", "tableBytes", "byRows"] as const),
];
type Parameter = (typeof PARAMETERS)[number];

/** What falls outside a task's range goes to one of these places in scratch, which is quicker than a branch. */
const DISCARDS = 64;
export const SCATTER_SCRATCH_BYTES = 8 * DISCARDS;

export interface ScatterKind {
  readonly source: VectorType;
  readonly table: VectorType;
  readonly indexBytes: number;
  readonly add: boolean;
}

export const scatterPhase = (kind: ScatterKind): Phase<Parameter> =>
  new Phase(`scatter ${Object.values(kind)}`, PARAMETERS, (task) => emitScatter(task, kind));

function emitScatter(task: Task<Parameter>, kind: ScatterKind): void {
  const { code } = task;
  const vectors = registerWide(code, task.machine);
  const blocks = SCATTER_GRID.blocksOf(task);
  const { range, chunk, inner, outer } = blocks;
  const size = task.parameter("rangeSize");
  const unit = elementBytes(kind.table);
  const placeBytes = code.mul(task.parameter("innerSize"), unit);
  const tableStrides = { outer: code.mul(size, placeBytes), chunk: 0, inner: unit };

  /** The index, the source and the table, from the start of the task's block of an axis. */
  const along = (axis: (typeof AXES)[number], addresses: readonly Word[]): Cursor[] =>
    [task.parameter(`${axis}Index`), task.parameter(`${axis}Source`), tableStrides[axis]].map(
      (stride, at) => ({
        address: code.at(addresses[at], blocks[axis].start, stride),
        stride,
      }),
    );

  /** A negative index reads as a large one, and one that needs more than 32 bits as `size`. */
  function indexAt(address: Word): Register {
    const low = code.loadUnsigned(address);
    return kind.indexBytes === 8 ? code.choose(code.loadUnsigned(address, 4), size, low) : low;
  }

  function put(source: Word, place: Word, mover: Mover): void {
    const value = mover.convert(mover.load(kind.source, source), kind.table);
    mover.store(kind.add ? vectors.apply("add", mover.load(kind.table, place), value) : value, place);
  }

  function putInWholeTable([indexAddress, source, line]: readonly Word[]): void {
    const index = indexAt(indexAddress);
    code.when(
      code.lt(index, size),
      () => put(source, code.at(line, index, placeBytes), singly(code)),
      () => task.fault(),
    );
  }

  const isInRange = (index: Word): Register => code.lt(code.sub(index, range.start), range.length);
  const check = (index: Word): void => code.seldom(code.not(code.lt(index, size)), () => task.fault());

  function putInRange([indexAddress, source, line]: readonly Word[]): void {
    const index = indexAt(indexAddress);
    check(index);
    const discard = code.at(code.scratch, code.and(index, DISCARDS - 1), 8);
    put(source, code.choose(isInRange(index), code.at(line, index, placeBytes), discard), singly(code));
  }

  /** Neighbouring lines share one index. */
  function putRow(starts: readonly Word[]): void {
    const index = indexAt(starts[0]);
    check(index);
    code.when(isInRange(index), () => {
      const [, source, table] = along("inner", starts.with(2, code.at(starts[2], index, placeBytes)));
      const cursors = [
        { ...source, type: kind.source },
        { ...table, type: kind.table },
      ];
      walkInVectors(vectors, inner.length, cursors, ([from, to], mover) => put(from, to, mover));
    });
  }

  const table = code.at(task.parameter("table"), chunk.index, task.parameter("tableBytes"));
  const byRows = task.parameter("byRows");
  /** The loops are nested so that the inner one reads neighbouring sources. Either way a line keeps its order. */
  function putElements(starts: readonly Word[], putOne: (addresses: readonly Word[]) => void): void {
    const [ofChunk, ofInner] = [along("chunk", starts), along("inner", [0, 0, 0])];
    const pick = (ifByRows: Word, otherwise: Word): Register => code.choose(byRows, ifByRows, otherwise);
    const slow = ofChunk.map(({ address, stride }, at) => ({
      address: code.add(address, ofInner[at].address),
      stride: pick(stride, ofInner[at].stride),
    }));
    const fastStrides = ofChunk.map(({ stride }, at) => pick(ofInner[at].stride, stride));
    walk(code, pick(chunk.length, inner.length), slow, (addresses) => {
      const fast = addresses.map((address, at) => ({ address, stride: fastStrides[at] }));
      walk(code, pick(inner.length, chunk.length), fast, putOne);
    });
  }

  walk(
    code,
    outer.length,
    along("outer", [task.parameter("index"), task.parameter("source"), table]),
    (starts) =>
      code.firstOf([
        [
          code.and(byRows, code.not(task.parameter("innerIndex"))),
          () => walk(code, chunk.length, along("chunk", starts), putRow),
        ],
        [code.eq(range.length, size), () => putElements(starts, putInWholeTable)],
        [1, () => putElements(starts, putInRange)],
      ]),
  );
}
